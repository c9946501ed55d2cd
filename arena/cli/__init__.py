"""The `arena` command. Import heavy libraries inside the commands, so that --help stays fast."""
