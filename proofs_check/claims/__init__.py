"""What is asserted, about which learners, games and adversaries, and how one game is scored against it."""
