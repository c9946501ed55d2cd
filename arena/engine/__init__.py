"""Playing one game. The engine knows a game only by its `Rules`."""
