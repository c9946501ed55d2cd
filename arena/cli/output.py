"""Printing. Users' names are always text, never markup."""

import contextlib
import json
import sys
import time
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table


def console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=not sys.stdout.isatty())


def to_json(value: Any) -> str:
    return json.dumps(value, indent=2, allow_nan=False)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], numeric: Container[int] = ()) -> Table:
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, heading in enumerate(headings):
        made.add_column(heading, justify="right" if column in numeric else "left", overflow="fold")
    for row in rows:
        made.add_row(*row)
    return made


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float, str], None]]:
    """Yields `report(share done, label)`. Off a terminal, it writes a line every 15 seconds instead of a bar.

    Whatever plugins print meanwhile goes to standard error, so that standard output holds only the result.
    """
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    errors, last_line = console(stderr=True), time.monotonic()
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    bar = Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal)
    task = bar.add_task(label, total=None)

    def report(share: float, label: str) -> None:
        nonlocal last_line
        bar.update(task, total=1, completed=share, description=label)
        if bar.disable and time.monotonic() > last_line + 15:
            last_line = time.monotonic()
            errors.print(f"{share:4.0%} {label}")

    with contextlib.redirect_stdout(sys.stderr), bar:
        yield report


def print_tuning(out: Console, tuning: Mapping[str, float], clipped: Mapping[str, float]) -> None:
    if tuning:
        out.print("Tuning: " + ", ".join(f"{name} = {value:.4g}" for name, value in tuning.items()))
    for name, asked in clipped.items():
        out.print(f"Note: {name} is clipped. The theorem asks for {asked:.4g}, so its bound may say nothing at this T.")
