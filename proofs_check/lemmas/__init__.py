"""Checking a proof lemma by lemma, on the learner's own update."""
