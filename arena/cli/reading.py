"""`arena data`, and the options for reading a file, which `arena play` shares."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from arena.cli.options import Json, Radius, with_options
from arena.cli.output import console, progress_bar, table, to_json

if TYPE_CHECKING:
    from arena.data.loading import Data

_OPTIONS: dict[str, tuple[Any, str, str]] = {
    "label": (str, "COLUMN", "The label: a name, a number from 1, first or last."),
    "drop": (list[str], "COLUMN", "Leave out this column; repeatable."),
    "keep": (list[str], "COLUMN", "Keep a column that looks like an id; repeatable."),
    "text": (list[str], "COLUMN", "Read this column as text; repeatable."),
    "missing": (str, "mean|zero|drop|error", "For missing numbers. Default: mean."),
    "scale": (str, "standard|max|none", "For each feature. Default: standard, or max if sparse."),
    "bias": (bool, "", "Add a constant feature. Default: yes, except for digits."),
    "norm": (str, "each|largest|none", "How rows get into the unit ball. Default: each."),
    "format": (str, "csv|xlsx|libsvm|arff|vw|npz", "Default: from the content."),
    "encoding": (str, "NAME", "Default: ASCII, UTF-8, UTF-16 or Windows-1252."),
    "delimiter": (str, "CHARACTER", "Of a table; or tab or space."),
    "decimal": (str, ".|,", "The decimal mark."),
    "header": (bool, "", "Whether the first row names the columns."),
    "first_index": (int, "0|1", "Of a LIBSVM file's features."),
    "sheet": (str, "NAME", "Of an .xlsx file that has several."),
    "doubtful": (str, "drop|keep", "For rows that may be totals or headers. Default: ask."),
    "weights": (str, "ignore", "Play each row once, though the file weighs them. Default: ask."),
}


with_reading_options = with_options(
    {
        name: Annotated[kind | None, Option(metavar=shown or None, help=text)]
        for name, (kind, shown, text) in _OPTIONS.items()
    },
    "reading",
)


def describe(data: "Data", radius: float | None) -> dict[str, Any]:
    warning = None if radius is None else data.radius_warning(radius)
    return {
        "rows": len(data.y),
        "features": data.features,
        "dim": data.X.shape[1],
        "classes": len(data.label_names),
        "counts": data.counts,
        "choices": dict(data.choices),
        "warnings": [*data.warnings, *([warning] if warning else [])],
    }


def print_description(source: str, found: dict[str, Any]) -> None:
    out, counts = console(), [f"{name} ({count:,})" for name, count in found["counts"].items()]
    out.print(
        "{source}: {rows:,} rows, {features:,} features, {classes} classes; played in {dim:,} dimensions".format(
            source=source, **found
        ),
        style="bold",
    )
    out.print("Classes, from 0: " + ", ".join(counts[:30]) + (", …" if len(counts) > 30 else "") + "\n")
    rows = [("--" + name.replace("_", "-"), choice) for name, choice in found["choices"].items()]
    out.print(table(("option", "how it was read"), rows))
    for warning in found["warnings"]:
        out.print(f"\nNote: {warning}", style="yellow")


@with_reading_options
def data(
    file: Annotated[
        str, Argument(help="CSV, TSV, .xlsx, LIBSVM, ARFF, Vowpal Wabbit or .npz, also packed; or digits.")
    ],
    radius: Radius = 2.0,
    as_json: Json = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Show how a data file is read."""
    from arena import load_data

    with progress_bar("Reading"):
        found = describe(load_data(file, **reading), radius)
    if as_json:
        console().out(to_json(found))
    else:
        print_description(file, found)
