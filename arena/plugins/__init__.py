"""Finding learners, adversaries, games and theorems: by entry point, or in a file."""
