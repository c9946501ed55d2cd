"""The files that `arena new` copies, with Template and FILE.py replaced."""
