"""`compile=True`: the same game as in Python, or a refusal that names the line."""

import copy
import logging

import numpy as np
import pytest
from scipy.special import softmax

import arena
import learners
from arena.compiler import agreement
from arena.compiler.survey import Survey

ARMS, CLASSES = arena.ArmGame(3, 2000), arena.Game(3, 2, 500)


def both(learner, adversary, game, **options):
    """The game in Python and compiled, which must be the same one."""
    plain, quick = (
        arena.play(learner, adversary, game, record=True, compile=each, **options) for each in (False, True)
    )
    np.testing.assert_array_equal(quick.transcript.actions, plain.transcript.actions)
    np.testing.assert_allclose(quick.transcript.probabilities, plain.transcript.probabilities, rtol=1e-9)
    np.testing.assert_allclose(quick.transcript.x, plain.transcript.x, rtol=1e-9)
    return plain, quick


def refusal(player, game=ARMS):
    with pytest.raises(arena.NotCompiled) as caught:
        arena.play(player, "best_arm", game, compile=True)
    return str(caught.value)


class Exp3(arena.Learner):
    plays, calls = "arms", 0

    def start(self, game, rng):
        self.totals, self.t, self.spent, self.name = np.zeros(game.arms), 0, 0, object()

    def policy(self, x):
        return softmax(-0.05 * self.totals)

    def update(self, x, feedback):
        self.totals[feedback.action] += feedback.loss / feedback.probabilities[feedback.action]
        self.t += 1
        self.spent += feedback.loss


class Restarting(Exp3):
    """It keeps and changes what it is given, which are its own copies."""

    def start(self, game, rng):
        super().start(game, rng)
        self.kept, self.squares, self.half = [], 0, lambda totals: totals / 2

    def update(self, x, feedback):
        super().update(x, feedback)
        self.kept.append(feedback.probabilities)
        self.squares = self.squares + feedback.probabilities**2
        feedback.losses[:] = 0
        if self.t == 777:
            self.totals = self.half(self.totals)


def test_a_subclass_plays_the_same_game_and_comes_back_as_itself():
    plain, quick = both(Restarting(), "best_arm", ARMS)
    assert type(quick.learner) is Restarting
    assert (quick.learner.t, type(quick.learner.t), quick.learner.spent) == (2000, int, plain.loss)
    for name in "totals", "kept", "squares":
        np.testing.assert_allclose(getattr(quick.learner, name), getattr(plain.learner, name), rtol=1e-9)
    assert vars(quick.learner).keys() == vars(plain.learner).keys()


def test_python_runs_only_in_the_audited_rounds(monkeypatch):
    steps, run = [], agreement.Audit._in_python
    monkeypatch.setattr(agreement.Audit, "_in_python", lambda self, change: steps.append(1) or run(self, change))
    rounds = []
    arena.play(Exp3(), "best_arm", arena.ArmGame(3, 50_001), compile=True, progress=lambda t: rounds.append(len(steps)))
    assert rounds[0] >= 16
    assert rounds[-2] < rounds[-1] < 50


def test_a_watcher_sees_the_state_and_may_change_it():
    def watch(so_far):
        assert so_far.learner.t == so_far.rounds
        so_far.learner.totals = so_far.learner.totals * 0.5
        return {"spent": so_far.learner.spent}

    plain, quick = both(Exp3(), "best_arm", ARMS, watch=watch, every=500)
    np.testing.assert_array_equal(quick.watched["spent"], plain.watched["spent"])


class Softmax(arena.Learner):
    def start(self, game, rng):
        self.weights = np.zeros((game.classes, game.dim))

    def policy(self, x):
        return softmax(self.weights @ x)

    def update(self, x, feedback):
        assert feedback.label is None
        self.weights = self.weights + 0.1 * np.outer(np.eye(3)[feedback.action], x) * (2 * feedback.correct - 1)


class Spy(arena.Adversary):
    sight, memory = "weights", 5

    def start(self, game, rng):
        self.rng = rng

    def choose(self, view):
        if not view.t:
            return [1, 0], 2
        if view.t % 3 == 1:
            return view.past.x[-1], view.past.actions[0] if len(view.past) > 2 else 0
        x = view.weights[0] + self.rng.normal(size=view.game.dim)
        x /= np.linalg.norm(x)
        return x, view.policy(x).argmin()


def test_both_sides_compile_and_the_adversary_sees_all_of_its_view():
    plain, quick = both(Softmax(), Spy(), CLASSES, convex=True)
    assert quick.regret("convex").lower == pytest.approx(plain.regret("convex").lower)


class Timid(learners.Banditron):
    def policy(self, x):
        return 0.5 * super().policy(x) + 0.5 / 3

    def update(self, x, feedback):
        super().update(x / 2, feedback)


class Rows(arena.Adversary):
    sight, rows = "none", np.array([[1.0, 0], [0, 1], [0.6, 0.8]])

    def choose(self, view):
        return self.rows[view.t % 3], view.t % 2


def test_a_subclass_of_a_built_in_against_fixed_rows():
    plain, quick = both(Timid(), Rows(), CLASSES)
    np.testing.assert_allclose(quick.learner.weights, plain.learner.weights)
    assert quick.regret("zero_one") == plain.regret("zero_one")


class Sphere(arena.Learner):
    plays = "linear"

    def start(self, game, rng):
        self.centre, self.points = np.zeros(2), np.array([[0.5, 0], [0, 0.5]])

    def policy(self, x):
        return [0.5, 0.5]

    def update(self, x, feedback):
        self.centre = np.clip(self.centre - 0.01 * feedback.loss * self.points[feedback.action], -0.3, 0.3)
        self.points = self.centre + 0.5 * np.eye(2)


def test_a_referee_in_python_reads_a_compiled_learners_points():
    plain, quick = both(Sphere(), "hidden_signs", arena.LinearGame("ball:dim=2", 200))
    np.testing.assert_allclose(quick.points, plain.points)


class Peeks(Exp3):
    """Python's generator stops at the first draw. Compiled code makes a list of all three."""

    def start(self, game, rng):
        super().start(game, rng)
        self.rng = rng

    def update(self, x, feedback):
        super().update(x, feedback)
        if self.t == 1234:
            self.spent += next(self.rng.random() for _ in range(3))


def test_a_branch_that_runs_once_between_the_audits_is_audited_all_the_same():
    said = refusal(Peeks())
    assert "does not agree" in said
    assert "round 1233, self.rng has made other draws" in said
    assert "next(self.rng.random()" in said


class Grows(Exp3):
    def update(self, x, feedback):
        self.t = 3 * self.t + 1 if self.spent > 100 else 0
        self.spent += 1


class Strays(Exp3):
    def update(self, x, feedback):
        self.t += 1
        self.totals[np.array([0, self.t // 300])] += 0.01


def test_whole_numbers_do_not_wrap_around():
    said = refusal(Grows())
    assert "outgrew 64 bits" in said
    assert "self.t = 3 * self.t + 1" in said


def test_an_error_of_the_users_is_told_as_in_python():
    with pytest.raises(arena.ArenaError) as in_python:
        arena.play(Strays(), "best_arm", ARMS)
    assert refusal(Strays()) == str(in_python.value)
    assert "round 899: IndexError" in str(in_python.value)


HISTORY, COUNT = [], 0


class Prints(Exp3):
    def policy(self, x):
        print(end="")
        return super().policy(x)


class Remembers(Exp3):
    def policy(self, x):
        HISTORY.append(1)
        return np.ones(3) / 3


class Counts(Exp3):
    def policy(self, x):
        global COUNT
        COUNT += 1
        return np.ones(3) / 3


class Uses(Exp3):
    def policy(self, x):
        return np.ones(3) / 3 if self.name else np.zeros(3)


class Closes(Exp3):
    def start(self, game, rng):
        super().start(game, rng)
        self.share = lambda: 1 / (3 + self.t // 1500)

    def policy(self, x):
        return np.array([self.share(), self.share(), 1 - 2 * self.share()])


class Truncates(Exp3):
    def start(self, game, rng):
        self.totals, self.t = np.zeros(3, int), 0

    def update(self, x, feedback):
        self.totals[0] += 0.7
        self.t += 1
        self.totals = self.totals * 0.5 if self.t == 1000 else self.totals


SINGLE = np.float32(0.1)


class Gathers(Exp3):
    def policy(self, x):
        return np.eye(3)[max(set(range(3)))]


class Votes(Exp3):
    def update(self, x, feedback):
        self.t += (self.totals[0] > 1) + (feedback.loss > 0)


class Multiplies(Exp3):
    def update(self, x, feedback):
        both = (self.totals[0] > 1) * (feedback.loss > 0)
        self.t += both + both


class Falls(Exp3):
    def update(self, x, feedback):
        step = feedback.loss > 0 if self.t % 2 else 0
        self.t += step + step


class Narrow(Exp3):
    def start(self, game, rng):
        super().start(game, rng)
        self.pulls = np.zeros(3, np.uint8)

    def update(self, x, feedback):
        self.pulls[feedback.action] += 1


class Rounds(Exp3):
    def update(self, x, feedback):
        self.totals[0] += SINGLE * feedback.loss


class Halves(Exp3):
    def update(self, x, feedback):
        self.totals[:] = np.exp(self.totals > 1)


@pytest.mark.parametrize(
    ("cls", "advice", "line"),
    [
        (Gathers, "it has a set", "set(range(3))"),
        (Votes, "True + True is True", "(self.totals[0] > 1) +"),
        (Multiplies, "True + True is True", "both + both"),
        (Falls, "int() around a boolean", "step"),
        (Narrow, "the attribute pulls is an array of uint8", "self.pulls[feedback.action]"),
        (Rounds, "a number of type float32", "SINGLE * feedback.loss"),
        (Halves, "float", "np.exp(self.totals > 1)"),
        (Prints, "watch=", 'print(end="")'),
        (Remembers, "attribute of self", "HISTORY.append(1)"),
        (Counts, "attribute of self", "global COUNT"),
        (Closes, "Make that function a method", "self.share = lambda"),
        (Uses, "the attribute name is of the class object", "if self.name"),
        (Truncates, "at times 1-d array of int and at other times 1-d array of float", "self.totals"),
    ],
)
def test_what_does_not_compile_is_refused_with_its_line_and_a_mend(cls, advice, line):
    said = refusal(cls())
    assert said.startswith(f"Learner {cls.__name__} does not compile")
    assert advice in said
    assert line in said.partition(__file__)[2]


class Oblivious(arena.Adversary):
    plays, sight = "arms", "none"

    def choose(self, view):
        return view.past.y[-1] if view.t > 1000 else [0, 1, 1]


def test_a_compiled_adversary_sees_no_more_than_it_declares():
    with pytest.raises(arena.NotCompiled, match=r"(?s)out of its sight.*view\.past\.y"):
        arena.play("exp3", Oblivious(), ARMS, compile=True)


def test_a_class_without_a_source_is_refused():
    exec("class Typed(Exp3):\n    def policy(self, x):\n        return np.ones(3) / 3", made := dict(globals()))
    assert "Define it in a file or a notebook" in refusal(made["Typed"]())


class Scores:
    def __init__(self, scores):
        self.scores = np.array(scores)

    def best(self):
        return np.eye(len(self.scores))[self.scores.argmax()]


@pytest.mark.parametrize(
    ("scores", "answer", "agrees"),
    [
        ([0.3, 0.1 + 0.2], [1, 0], True),  # a tie but for round-off
        ([0.3, 0.3], [0, 1], False),  # an exact tie must be broken alike
        ([0.3, 0.3001], [1, 0], False),
        ([0.3, 0.2], [1 - 1e-12, 0], True),
        ([0.3, 0.2], [1 - 1e-7, 0], False),
        ([0.3, 0.2], [np.nan, 0], False),
    ],
)
def test_an_audit_excuses_round_off_and_nothing_else(scores, answer, agrees):
    player = Scores(scores)
    audit = agreement.Audit(player, Survey(player, ["best"], (), arena.Rules), lambda each, change: each.best())
    assert (audit.disagreement(copy.deepcopy(player), np.array(answer, float)) is None) == agrees


def test_the_hint_comes_when_compiling_works_and_more_than_ten_seconds_would_be_saved(monkeypatch, caplog):
    for cls, seconds, count in (Exp3, 15, 0), (Votes, 20, 0), (Grows, 20, 0), (Exp3, 20, 1):
        clock = iter([0, *[seconds] * 100])
        monkeypatch.setattr("arena.engine.playing.time", type("Clock", (), {"monotonic": clock.__next__}))
        monkeypatch.setattr("arena.engine.playing.compiling", type("Never", (), {"seconds": 0}))
        with caplog.at_level(logging.WARNING, "arena"):
            arena.play(cls(), "best_arm", arena.ArmGame(3, 256), progress=int)
            arena.play("exp3", "best_arm", arena.ArmGame(3, 256), progress=int)
        assert caplog.text.count("--compile") == count


def test_check_says_whether_a_player_compiles_and_passes_either_way(short_long_run):
    said = {cls: arena.check(cls()) for cls in (Exp3, Prints)}
    assert all(said.values())
    assert said[Exp3].checks[-1].message.startswith("yes")
    assert said[Prints].checks[-1].message.endswith(refusal(Prints()))


class Historian:
    def __init__(self):
        self.history = [(t % 3, t / 7) for t in range(200)]

    def step(self, _=None):
        self.history.append((1, 0.5))


def test_an_audit_sees_one_wrong_entry_in_a_long_history():
    player = Historian()
    audit = agreement.Audit(player, Survey(player, ["step"], (), arena.Rules), lambda copied, _: copied.step())
    player.step()
    assert audit.disagreement(player, None) is None
    player.history[100] = (1, 0.0)
    assert "entry 1 of each of self.history" in audit.disagreement(player, None)
