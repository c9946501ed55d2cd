"""`arena play`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from arena.base.errors import ArenaError
from arena.cli.options import Classes, Compile, Delay, DelayLaw, Dim, GameOption, Json, Seed, whole_number
from arena.cli.output import console, print_tuning, progress_bar, table, to_json
from arena.cli.reading import describe, print_description, with_reading_options
from arena.cli.saving import PlotColumns, check_figure_file, save_figure

if TYPE_CHECKING:
    from arena import Adversary, Learner, Result, Rules
    from arena.data.loading import Data
    from arena.plugins.games import GameSpec

ROUNDS = 10_000
_HARMLESS = {"radius": 2.0, "x_norm": 1.0, "feedback": "bandit"}  # accepted even by a game that has no such field


def _adversary(spec: str | None, data: "Data | None", noise: float | None) -> "Adversary":
    from arena import Adversary
    from arena.plugins.registry import make, takes_data

    if data is None:
        if spec is None:
            raise ArenaError("Name an adversary (see arena list), or give --data.")
        made = make(Adversary, spec)
    elif takes_data(Adversary, spec or "replay"):
        made = make(Adversary, spec or "replay", X=data.X, y=data.y)
    else:
        raise ArenaError(f"{spec} makes its own examples. Leave out either it or --data.")
    return made if noise is None else make(Adversary, "label_noise", adversary=made, rate=noise)


def _game(
    spec: "GameSpec", learner: "Learner", adversary: "Adversary", data: "Data | None", passes: int | None,
    options: dict[str, Any],
) -> "Rules":  # fmt: skip
    """The game that the options describe. A data set decides its sizes, and by default its horizon."""
    for player in learner, adversary:
        spec.rules.check_player(player)
    given = {name: each for name, each in options.items() if name in spec.fields or each != _HARMLESS.get(name)}
    try:
        spec = spec.with_fields(given, "--")
    except ArenaError as error:
        raise ArenaError(f"{error} {type(learner).__name__} plays the {spec.rules.kind} game.") from None
    if passes is not None and (data is None or "horizon" in spec.fixed or passes < 1):
        raise ArenaError("--passes goes with --data, in the place of -T, and is at least 1.")
    if data is None:
        return spec.build(learner, adversary, horizon=ROUNDS)
    for name, size in data.sizes.items():
        if spec.fixed.get(name, size) != size:
            raise ArenaError(f"The data has {name} = {size}, not {spec.fixed[name]}. Leave out --{name}.")
    return spec.with_fields(data.sizes).build(learner, adversary, horizon=len(data.y) * (passes or 1))


def _check_measure(game: "Rules", loss: str | None, ball: str | None) -> None:
    """Refuse a bad loss or ball now, and not after a long game."""
    from arena.base.errors import unknown
    from arena.core.losses import as_loss
    from arena.core.theorem import BALLS

    if not any(each.loss for each in game.regrets.values()) and (loss or ball not in (None, BALLS[0])):
        raise ArenaError(f"--{'loss' if loss else 'ball'} has no bearing on the {game.kind} game.")
    if ball not in (None, *BALLS):
        raise unknown("ball", ball, BALLS)
    if loss:
        as_loss(loss)


def _numbers(result: "Result", kinds: list[str], loss: str | None, ball: str | None) -> dict[str, Any]:
    regrets = {}
    for kind in kinds:
        found = result.reported(kind, loss, ball)
        regrets[kind] = {"lower": found.bracket.lower, "upper": found.bracket.upper, "against": found.against}
        if found.note:
            console(stderr=True).print(f"Note: {found.note}")
    name = result.game.loss_name
    tuning = {"tuning": dict(result.learner.tuning), "clipped": dict(result.learner.clipped)}
    return tuning | {name: result.loss, f"expected_{name}": result.expected_loss, "regret": regrets} | result.summary


def _print(report: dict[str, Any], result: "Result") -> None:
    game, summary = result.game, result.summary
    out, noise = console(), f", with label noise {report['noise']:g}" if report["noise"] else ""
    out.print(f"{report['learner']} against {report['adversary']}{noise}", style="bold")
    out.print(f"The {game.kind} game: {game.describe()}, {game.feedback} feedback, seed {report['seed']}")
    print_tuning(out, report["tuning"], report["clipped"])
    for note in report["notes"]:
        out.print(f"Note: {note}")
    out.print("\n" + "\n".join(result._losses_in_words()))
    rows = [
        (kind, f"{its['lower']:,.1f}", f"{its['upper']:,.1f}", its["against"]) for kind, its in report["regret"].items()
    ]
    if len(game.reported_regrets()) == len(rows) == 1 and rows[0][0] != "pseudo" and rows[0][1] == rows[0][2]:
        out.print(f"{rows[0][0].capitalize()} regret, to {rows[0][3]} in hindsight: {rows[0][1]}")
    elif rows:
        out.print()
        out.print(table(("regret", "at least", "at most", "compared with"), rows, numeric=(1, 2)))
    for name, value in summary.items():
        out.print(f"{name.replace('_', ' ').capitalize()}: {value:,.4g}")


@with_reading_options
def play(
    learner: Annotated[str, Argument(help="name:key=value,… or file.py:Class.")],
    adversary: Annotated[str | None, Argument(help="The same. With --data, it defaults to replay.")] = None,
    data: Annotated[str | None, Option(metavar="FILE", help="A data file to replay, or digits.")] = None,
    passes: Annotated[int | None, Option(metavar="N", help="Over the data. Default: 1.")] = None,
    noise: Annotated[float | None, Option(metavar="RATE", help="Change this share of the labels.")] = None,
    classes: Classes = None,
    dim: Dim = None,
    horizon: Annotated[
        int | None,
        Option(
            "-T",
            "--horizon",
            metavar="T",
            parser=whole_number,
            help=f"Default: {ROUNDS}, or one pass of the data.",
        ),
    ] = None,
    radius: Annotated[float | None, Option(metavar="B", help="Of the comparator's ball. Default: 2.")] = None,
    x_norm: Annotated[float | None, Option(metavar="X", help="The greatest norm of an example. Default: 1.")] = None,
    feedback: Annotated[
        str | None, Option(metavar="NAME|FILE", help="bandit (default), full, or a feedback graph: see arena graph.")
    ] = None,
    arms: Annotated[int | None, Option(metavar="K", help="For a learner on arms. Default: 3.")] = None,
    actions: Annotated[str | None, Option(metavar="SPEC", help="For a linear learner, such as ball:dim=3.")] = None,
    seed: Seed = 0,
    regret: Annotated[
        list[str] | None,
        Option(
            metavar="KIND", help="Repeatable: zero_one, surrogate, convex; on arms external, pseudo, switching, swap."
        ),
    ] = None,
    no_regret: Annotated[bool, Option("--no-regret", help="Count only the losses, and keep no examples.")] = False,
    loss: Annotated[str | None, Option(metavar="SPEC", help="hinge, smooth_hinge or log:alpha=A,base=B.")] = None,
    ball: Annotated[str | None, Option(metavar="frobenius|rows", help="The comparator's ball.")] = None,
    plot: Annotated[Path | None, Option(metavar="[FILE]", help="Draw the game. Default: a new game.png.")] = None,
    as_json: Json = False,
    game: GameOption = None,
    compile: Compile = False,
    delay: Delay = None,
    delay_law: DelayLaw = None,
    plot_columns: PlotColumns = 2,
    *,
    reading: dict[str, Any],
) -> None:
    """Play one game, and print the losses and regrets."""
    import arena
    from arena.plugins.games import game_spec
    from arena.plugins.registry import make

    if plot:
        check_figure_file(plot)
    if regret and no_regret:
        raise ArenaError("Give either --regret or --no-regret.")
    if reading and data is None:
        raise ArenaError(f"--{next(iter(reading)).replace('_', '-')} says how to read a file. Give --data too.")
    options = {
        "classes": classes, "dim": dim, "horizon": horizon, "radius": radius, "x_norm": x_norm, "feedback": feedback,
        "arms": arms, "actions": actions, "delay": delay, "delay_law": delay_law,
    }  # fmt: skip
    with progress_bar("Compiling") as show:
        own = make(arena.Learner, learner)
        loaded = None if data is None else arena.load_data(data, **reading)
        opponent = _adversary(adversary, loaded, noise)
        rules = _game(game_spec(game, own, opponent), own, opponent, loaded, passes, options)
        kinds = rules.reported_regrets([] if no_regret else regret or None)
        _check_measure(rules, loss, ball)
        if kinds and not regret and not data and rules.regret_is_costly(opponent):
            kinds = []
            console(stderr=True).print(
                "Note: regrets need all examples kept, and are left out. Ask with --regret KIND."
            )
        result = arena.play(
            own, opponent, rules, seed=seed, regret=kinds, convex="convex" in kinds and (loss or True),
            record=plot is not None, progress=lambda rounds: show(rounds / rules.horizon, "Playing"),
            compile=compile,
        )  # fmt: skip
        show(1, "Finding the comparators")
        names = {"learner": learner, "adversary": (adversary or "replay") + (f" on {data}" if data else "")}
        report = {**names, "game": rules.kind, "noise": noise or 0.0, **rules.to_dict(), "seed": seed}
        report |= _numbers(result, kinds, loss, ball) | {"notes": list(result.notes)}
        if loaded:
            report["data"] = describe(loaded, report["radius"] if any(rules.regrets[k].loss for k in kinds) else None)
            report["data"]["choices"]["passes"] = f"{rules.horizon / len(loaded.y):.4g}"
    if as_json:
        console().out(to_json(report))
    else:
        if data:
            print_description(data, report["data"])
            console().print()
        _print(report | {"noise": noise}, result)
    if plot:
        with progress_bar("Drawing"):
            drawn = [kind for kind in kinds if kind != "convex"]
            figure = arena.plot_game(
                result, drawn, loss=loss or "hinge", ball=ball or "frobenius", columns=plot_columns
            )
        save_figure(figure, plot, as_json)
