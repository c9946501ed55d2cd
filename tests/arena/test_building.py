"""The learner that is played is the one that was typed, and all its coins follow the seed."""

# ruff: noqa: NPY002
import functools
import random
import threading
from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

import arena
import proofs_check
from arena.base.copying import copied
from arena.engine.coins import stream
from arena.engine.match import Match
from arena.plugins.registry import make

GAME = arena.ArmGame(3, 40, feedback="full")


class Plain(arena.Learner):
    """Anytime Hedge."""

    plays, feedback = "arms", "full"

    def start(self, game, rng):
        self.sums, self.t = np.zeros(3), 0

    def step(self):
        return 1 / np.sqrt(self.t + 1)

    def policy(self, x):
        weights = np.exp(-self.step() * self.sums)
        return weights / weights.sum()

    def update(self, x, feedback):
        self.learn(feedback.losses)
        self.t += 1

    def learn(self, losses):
        self.sums += losses


class Clocked(Plain):
    def __init__(self):
        self.step = lambda: 1 / np.sqrt(self.t + 1)


class Windowed(Plain):
    def __init__(self):
        self.store = np.zeros((3, 4), order="F")
        self.sums, self.window = self.store[:, 1], self.store.T[1]

    def start(self, game, rng):
        self.t = 0

    def learn(self, losses):
        self.window += losses


class Enclosed(Plain):
    def start(self, game, rng):
        super().start(game, rng)
        sums = self.sums
        self.learn = lambda losses: np.add(sums, losses, out=sums)


class Coroutine(Plain):
    """A running generator function cannot be copied."""

    def start(self, game, rng):
        super().start(game, rng)
        next(adder := self.adder())
        self.learn = adder.send

    def adder(self):
        while True:
            self.sums += yield


class Strided(Plain):
    """This kind of view is copied without an error, and wrongly."""

    def start(self, game, rng):
        super().start(game, rng)
        self.window = np.lib.stride_tricks.as_strided(self.sums)

    def learn(self, losses):
        self.window += losses


class Locked(Plain):
    def __init__(self):
        self.lock = threading.Lock()


class Scheduled(Plain):
    def __init__(self, step):
        self.step = step


def reads_itself():
    learner = Scheduled(lambda: 1 / np.sqrt(learner.t + 1))
    return learner


def edited(learner):
    learner.remark = "set by hand"
    return learner


SAME = [Clocked, Windowed, Enclosed, Coroutine, Strided, Locked, reads_itself]
SAME += [lambda each=each: edited(each()) for each in (Clocked, Windowed, reads_itself)]


@pytest.mark.parametrize("make", SAME)
def test_another_way_of_typing_a_learner_gives_the_same_game_and_the_same_worst_case(make):
    learner, small = make(), arena.ArmGame(3, 3, feedback="full")
    for _ in range(2):
        assert (
            arena.play(learner, "best_arm", GAME).expected_loss == arena.play(Plain(), "best_arm", GAME).expected_loss
        )
    assert proofs_check.exploit(learner, small).value == pytest.approx(proofs_check.exploit(Plain(), small).value)


def test_they_play_the_same_game_in_a_worker(tmp_path):
    learners = [{"name": make(), "label": str(place)} for place, make in enumerate([Plain, *SAME])]
    given = {"learners": learners, "adversaries": "best_arm", "horizons": 40, "seeds": 1, "game": {"feedback": "full"}}
    losses = arena.run(given, tmp_path, workers=1).table.expected_loss.tolist()
    assert losses == [arena.play(Plain(), "best_arm", GAME).expected_loss] * len(learners)


@proofs_check.lemma("==")
def adds_the_losses(r):
    return r.mean(lambda after: after.sums), r.learner.sums + r.losses


@pytest.mark.parametrize("cls", [Windowed, Strided])
def test_a_lemma_is_checked_on_the_learner_that_was_typed(cls):
    theorem = arena.Theorem(name="t", regret="external", bound="T", feedback="full", lemmas=[adds_the_losses])
    (proof,) = proofs_check.check_proofs(cls(), theorem, game="arms:arms=3,horizon=12")
    assert (proof.first_failure, proof.steps[0].states > 0) == (None, True)


def test_state_in_the_class_is_refused_where_many_must_play_at_once():
    class Shared(Plain):
        sums = np.zeros(3)

        def start(self, game, rng):
            self.sums[:], self.t = 0, 0

    with pytest.raises(arena.ArenaError, match="none in its class"):
        proofs_check.exploit(Shared(), arena.ArmGame(3, 4, feedback="full"))


def test_what_was_set_on_an_instance_is_kept_and_is_not_played_on():
    learner = Windowed()
    learner.store[0, 1] = 50
    result = arena.play(learner, "best_arm", GAME, record=True)
    assert result.transcript.probabilities[0] == pytest.approx([0, 0.5, 0.5])
    assert result.learner.sums == pytest.approx(result.transcript.y.sum(axis=0) + 50 * np.eye(3)[0])
    assert learner.store.sum() == 50


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (lambda: edited(Locked()), r"self\.lock "),
        (lambda: edited(Scheduled(SimpleNamespace(all={"a": [threading.Lock()]}))), r"self\.step\.all\['a'\]\[0\]"),
        (lambda: Scheduled(step=threading.Lock()), "constructor's step cannot"),
    ],
)
def test_what_can_be_neither_built_nor_copied_is_named(make, name):
    with pytest.raises(arena.ArenaError, match=name):
        arena.play(make(), "best_arm", GAME)


def test_a_class_that_cannot_be_sent_has_its_attribute_named(tmp_path):
    class Held(Plain):
        guard = threading.Lock()

    with pytest.raises(arena.ArenaError, match=r"because of Held\.guard"):
        arena.run({"learners": [Held], "adversaries": "best_arm", "horizons": 5}, tmp_path)


def test_a_copy_keeps_what_is_shared_within_it_and_shares_nothing_with_its_original():
    table = np.arange(12.0).reshape(3, 4)
    whole, corner, backwards, add = copied((table, table[1:, ::2], table[::-1], functools.partial(np.add, table)))
    whole += 100
    assert (corner[0, 1], backwards[0, 0], add(0)[0, 0], table[0, 0]) == (106, 108, 100, 0)


AT_THE_TOP = np.random.default_rng(0)


class Library:
    def __init__(self, generator):
        self.parts = {"deep": [generator]}

    def random(self):
        return self.parts["deep"][0].random()


SOURCES = {
    "unseeded": lambda: np.random.default_rng(),
    "seeded": lambda: np.random.default_rng(42),
    "legacy": lambda: Library(np.random.RandomState(42)),
    "python": lambda: Library(random.Random(42)),
    "python unseeded": lambda: random.Random(),
    "bound method": lambda: SimpleNamespace(random=np.random.default_rng(1).random),
    "spawned": lambda: SimpleNamespace(random=lambda rng=np.random.default_rng(1): rng.spawn(1)[0].random()),  # noqa: B008
    "scipy": lambda: SimpleNamespace(random=stats.uniform().rvs),
    "numpy's global": lambda: np.random,
    "python's global": lambda: random,
    "made for each draw": lambda: SimpleNamespace(random=lambda: np.random.default_rng().random()),
    "at the top": lambda: SimpleNamespace(random=lambda: AT_THE_TOP.random()),
}


class Drawing(Plain):
    """It makes its source at that stage, and draws from it at once and in every later round."""

    def __init__(self, source, stage):
        self.make, self.stage, self.source, self.drawn = source, stage, None, []
        self.draw("constructor")

    def draw(self, stage):
        if self.source is None and stage == self.stage:
            self.source = self.make()
        if self.source is not None:
            self.drawn.append(self.source.random())

    def start(self, game, rng):
        super().start(game, rng)
        self.draw("start")

    def learn(self, losses):
        self.draw("update")


def drawn(learner, seed, **options):
    return arena.play(learner, "best_arm", GAME, seed=seed, **options).learner.drawn


@pytest.mark.parametrize("stage", ["constructor", "start", "update"])
@pytest.mark.parametrize("source", SOURCES)
def test_every_generator_follows_the_seed(source, stage):
    first, again, other = (drawn(Drawing(SOURCES[source], stage), seed) for seed in (1, 1, 2))
    assert first == again == drawn(Drawing(SOURCES[source], stage), 1, watch=lambda _: {"a": np.random.rand()}, every=7)
    assert len({*first, *other}) == 2 * len(first)
    (match := Match(Drawing(SOURCES[source], stage), make(arena.Adversary, "best_arm"), GAME, 0)).advance(2)
    assert match.has_drawn("learner")


def test_a_generator_that_is_an_argument_or_a_field_or_reseeded_follows_the_seed():
    @dataclass
    class Field(Plain):
        rng: np.random.Generator = field(default_factory=np.random.default_rng)

        def __post_init__(self):
            self.drawn = [self.rng.random()]

    class Reseeds(Plain):
        def start(self, game, rng):
            super().start(game, rng)
            np.random.seed(0)

        def learn(self, losses):
            self.drawn = [np.random.rand()]

    for build in Field, lambda: Field(np.random.default_rng(3)), Reseeds:
        assert drawn(build(), 1) == drawn(build(), 1) != drawn(build(), 2)


def test_a_generator_whose_seed_is_drawn_from_the_rng_is_left_alone_and_a_fixed_one_beside_it_is_not():
    class Both(Plain):
        def start(self, game, rng):
            super().start(game, rng)
            self.derived, self.fixed = random.Random(int(rng.integers(2**32))), random.Random(5)
            self.drawn = [self.derived.random(), self.fixed.random()]

    seed = int(stream(1, "learner").integers(2**32))
    assert drawn(Both(), 1)[0] == random.Random(seed).random()
    assert drawn(Both(), 1)[1] != drawn(Both(), 2)[1]


def test_a_game_leaves_the_callers_generators_as_they_were():
    def next_draws(play):
        np.random.seed(5), random.seed(5)
        before = AT_THE_TOP.bit_generator.state
        for source in ("numpy's global", "python's global", "at the top") * play:
            drawn(Drawing(SOURCES[source], "start"), 0)
        return np.random.rand(), random.random(), AT_THE_TOP.bit_generator.state == before

    assert next_draws(True) == next_draws(False)
    assert np.random.default_rng().random() != np.random.default_rng().random()


def test_an_adversary_and_a_game_are_built_anew_too():
    class Noisy(arena.Adversary):
        plays = "any"

        def __init__(self):
            self.rng, self.rounds = np.random.default_rng(), []

        def choose(self, view):
            self.rounds.append(view.t)
            return int(self.rng.integers(2))

    @dataclass(frozen=True)
    class Tiring(arena.Rules):
        horizon: int
        kind, outcomes, choices = "tiring", arena.Choice(2), 2

        def __post_init__(self):
            super().__post_init__()
            object.__setattr__(self, "seen", [])

        def losses(self, x, y):
            return [y * min(1, len(self.seen) / 50)] * 2

        def commit(self, x, y, action):
            self.seen.append(y)

    adversary, game = Noisy(), Tiring(30)
    first, again, other = (arena.play("uniform", adversary, game, seed=seed) for seed in (0, 0, 1))
    assert first.loss == again.loss != other.loss
    assert (len(again.adversary.rounds), adversary.rounds) == (30, [])


class Acts(arena.Learner):
    plays = "arms"

    def act(self, x):
        return np.random.choice(3, p=[0.5, 0.5, 0])


def test_an_adversary_that_asks_is_not_shown_a_draw_from_the_global_generator():
    class Asks(arena.Adversary):
        plays, sight = "arms", "policy"

        def choose(self, view):
            return np.eye(3)[view.policy().argmax()]

    # It would lose all 200 rounds. By Hoeffding, a fair coin is off by 40 with a chance of 2·10^-7.
    assert abs(arena.play(Acts(), Asks(), arena.ArmGame(3, 200)).loss - 100) < 40


class Restarts(Plain):
    """It builds another learner in mid-game."""

    class Inner(Plain):
        def __init__(self, arms):
            self.sums, self.t = np.zeros(arms), 0

    def start(self, game, rng):
        self.inner, self.t = Restarts.Inner(3), 0

    def policy(self, x):
        return self.inner.policy(x)

    def update(self, x, feedback):
        self.inner.update(x, feedback)
        self.t += 1
        if self.t % 10 == 0:
            self.inner = Restarts.Inner(3)


@pytest.mark.parametrize("cls", [Restarts, Windowed])
def test_a_compiled_learner_is_the_one_that_was_typed(cls):
    plain, compiled = (arena.play(cls(), "best_arm", GAME, compile=each).expected_loss for each in (False, True))
    assert compiled == pytest.approx(plain, rel=1e-12)
