import arena


class Spiteful(arena.Adversary):
    """Of the first two labels, the one that the learner favoured less last round."""

    sight = "past"
    memory = 1

    def choose(self, view):
        if view.t == 0:
            return [1.0, 0.0], 0
        return [1.0, 0.0], int(view.past.probabilities[-1, :2].argmin())
