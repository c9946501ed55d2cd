import arena


class Patient(arena.Adversary):
    """One example with one label, so that every round of exploring is regret."""

    sight = "none"

    def choose(self, view):
        return [1.0, 0.0], 2
