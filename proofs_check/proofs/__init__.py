"""The lemmas of the built-in proofs, one learner a file. Each reads the estimate off the learner's own update."""
