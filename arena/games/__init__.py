"""The games in which the adversary gives a vector of losses, and the feedback graphs that games share."""
