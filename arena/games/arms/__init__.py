"""Multi-armed bandits, prediction with expert advice, and the feedback graphs between them."""
