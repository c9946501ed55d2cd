"""From a learner's code to a proof of its bound: trace it, find a proof, and have the checker check that."""
