"""Looking for a game in which a bound fails."""
