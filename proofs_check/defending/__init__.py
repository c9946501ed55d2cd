"""`defend`: the search for a learner that breaks an adversary's lower bound."""
