"""`arena check`: whether a plugin keeps its contract."""
