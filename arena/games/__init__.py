"""The built-in games, a folder each. The engine and the tools reach them only through `Rules`."""
