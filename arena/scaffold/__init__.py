"""`arena new`: working plugin files to start from."""
