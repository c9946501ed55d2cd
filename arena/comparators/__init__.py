"""The least loss in hindsight, as a certified bracket."""
