"""The lower-bound harness behind `arena separation`."""
