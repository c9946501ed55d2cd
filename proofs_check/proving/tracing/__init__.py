"""From a learner's code and a claim to the problem that the checker is given. A fault here could give a false proof."""
