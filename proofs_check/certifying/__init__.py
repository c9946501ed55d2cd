"""`arena prove`: a proof if one is found, and else a quick search for a violation."""
