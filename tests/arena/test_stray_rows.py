"""Totals and repeated headers are no data, and data is neither. Weights, marks and slips are asked about or named."""

import io
import re

import numpy as np
import openpyxl
import pytest
from sklearn.datasets import load_digits, load_iris, load_wine

import arena
from arena.games.linear.named_sets import as_action_set

AS_IS = {"scale": "none", "norm": "none", "bias": False}
KINDS = np.repeat(["carp", "eel", "pike"], 6).tolist()
X = (np.random.default_rng(0).uniform(0, 4, (18, 3)) + np.repeat([[9, 2, 30], [4, 6, 50], [7, 1, 70]], 6, 0)).round(2)
HEAD = ["fin length", "mass", "depth", "class"]
ROWS = [[*x, kind] for x, kind in zip(X.tolist(), KINDS, strict=True)]


def text(rows, mark=","):
    return "".join(mark.join(map(str, row)) + "\n" for row in rows)


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


WRITERS = {
    "commas": text,
    "semicolons": lambda rows: text(rows, ";").replace(".", ","),
    "label first": lambda rows: text([row[-1:] + row[:-1] for row in rows], "\t"),
    "xlsx": workbook,
}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (file := tmp_path / "file").write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    return save


@pytest.fixture
def load(saved):
    return lambda content, **options: arena.load_data(saved(content), **AS_IS | options)


def is_clean(data):
    return data.X.tolist() == X.tolist() and list(data.counts.values()) == [6, 6, 6]


def summary(name, rows=ROWS, how=np.sum):
    return [*how([row[:3] for row in rows], axis=0).round(2).tolist(), name]


def grouped(name, how=np.sum):
    parts = ROWS[:6], ROWS[6:12], ROWS[12:]
    return [row for part in parts for row in (*part, summary(name.format(part[0][3]), part, how))]


SURE = {
    "total": [*ROWS, summary("Total")],
    "capitals": [*ROWS, summary("SUM:")],
    "german": [*ROWS, summary("Gesamtergebnis")],
    "chinese": [*ROWS, summary("合计")],
    "mean": [*ROWS, summary("Mean", how=np.mean)],
    "both": [*ROWS, summary("Total"), summary("Average", how=np.mean)],
    "name among the numbers": [*ROWS, ["Total", *summary("")[1:]]],
    "on top": [summary("All fish"), *ROWS],
    "subtotals": [*grouped("Subtotal"), summary("Grand total")],
    "named subtotals": [*grouped("{} Total"), summary("Grand Total")],
    "means of classes": grouped("{} mean", np.mean),
    "joined files": [*ROWS[:8], summary("Total", ROWS[:8]), HEAD, *ROWS[8:], summary("Total", ROWS[8:])],
}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("form", SURE)
def test_a_total_by_name_and_by_arithmetic_is_left_out_with_a_note(load, form, writer):
    data = load(WRITERS[writer]([HEAD, *SURE[form]]))
    first = 2 + next(at for at, row in enumerate(SURE[form]) if row not in ROWS)
    assert is_clean(data)
    assert re.match(rf"Left out as a total or a mean: lines? {first}\b", data.warnings[0])


DOUBTFUL = {
    "no label": [*ROWS, summary("")],
    "a class's label": [*ROWS, summary("pike")],
    "hungarian": [*ROWS, summary("Összesen")],
    "a mean in finnish": [*ROWS, summary("Keskiarvo", how=np.mean)],
    "out of date": [*ROWS, summary("Total", ROWS[2:])],
    "median": [*ROWS, summary("Median", how=np.median)],
    "deviation": [*ROWS, summary("Mean", how=np.mean), summary("Std dev", how=np.std)],
    "one column": [*ROWS, ["", summary("")[1], "", "Yhteensä"]],
    "subtotals in finnish": grouped("Välisumma yht"),
    "subtotals with no label": grouped(""),
    "subtotals under their class": grouped("{}"),
    "subtotals on top": grouped("{} yht")[::-1],
    "means of classes at the end": [
        *ROWS,
        *(summary(f"Mean {k}", ROWS[a : a + 6], np.mean) for a, k in ((0, "c"), (6, "e"))),
    ],
    "another header": [*ROWS[:9], ["Flosse", "Masse", "Tiefe", "Art"], *ROWS[9:]],
}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("form", DOUBTFUL)
def test_a_row_that_may_be_no_data_is_a_question(load, form, writer):
    content = WRITERS[writer]([HEAD, *DOUBTFUL[form]])
    first = 2 + next(at for at, row in enumerate(DOUBTFUL[form]) if row not in ROWS)
    with pytest.raises(arena.ArenaError, match=f"line {first}: .* or a row of data.*--doubtful drop or"):
        load(content)
    assert sorted(load(content, doubtful="drop").X.tolist()) == sorted(X.tolist())


def test_a_total_can_be_kept(load):
    assert load(text([HEAD, *SURE["total"]]), doubtful="keep").counts["Total"] == 1


@pytest.mark.parametrize("how", [np.sum, np.mean])
def test_a_total_of_numbers_alone_is_a_question(load, how):
    table = np.c_[X, np.repeat([0, 1, 3], 6)]
    with pytest.raises(arena.ArenaError, match=r"line 19: .* may be a total"):
        load(text([*table, how(table, axis=0).round(2)]))


@pytest.mark.parametrize("names", [("poor", "average", "good"), ("min", "mean", "max"), ("none", "partial", "total")])
def test_a_class_that_is_named_like_a_total_is_data(load, names):
    data = load(text([HEAD, *([*row[:3], names[at // 6]] for at, row in enumerate(ROWS))]))
    assert (is_clean(data), data.warnings) == (True, ())


def test_a_name_like_a_total_and_a_class_of_one_row_are_data(load):
    names = ["name", "Max", *(f"fish {letter}" for letter in "abcdefghijklmnopqr")]
    rows = [HEAD, *ROWS, [8.11, 3.05, 44.4, "zander"]]
    assert len(load(text([name, *row] for name, row in zip(names, rows, strict=True))).y) == 19


@pytest.mark.parametrize("source", [load_iris, load_wine, load_digits])
@pytest.mark.parametrize("seed", range(3))
def test_real_rows_in_any_order_are_no_totals(load, source, seed):
    table = np.column_stack(source(return_X_y=True))
    rows = np.random.default_rng(seed).permutation(table) if seed else table
    assert len(load(text(rows), label="last", header=False).y) == len(table)


def test_columns_that_follow_each_other_make_no_row_a_total(load):
    rng = np.random.default_rng(0)
    table = rng.integers(1, 30, (600, 1)) * np.arange(1, 9)  # many a row is the sum of the two above it
    assert len(load(text(np.c_[table, rng.integers(3, size=600)]), label="last").y) == 600


def test_a_row_of_units_is_a_question(load):
    content = text([HEAD, ["-", "-", "-", ""], *ROWS])
    with pytest.raises(arena.ArenaError, match=r"line 2: .* may be a header"):
        load(content)
    assert is_clean(load(content, doubtful="drop"))


@pytest.mark.parametrize("form", ["<b>{}</b>", "**{}**", "\x1b[1m{}\x1b[0m"])
def test_a_label_in_markup_gets_a_note(load, form):
    (warning,) = load(text([HEAD, *ROWS * 3, [9, 3, 31, form.format("carp")]])).warnings
    assert "count as different values" in warning


SHOUTED = [f" {name.upper().replace(' ', '_')} " for name in HEAD]
REPEATED = {
    "once": [HEAD, *ROWS[:7], HEAD, *ROWS[7:]],
    "twice on top, and last": [HEAD, HEAD, *ROWS, HEAD],
    "over every row": [row for each in ROWS for row in (HEAD, each)],
    "in capitals": [HEAD, *ROWS[:7], SHOUTED, *ROWS[7:]],
    "with its title": [["Catch"], HEAD, *ROWS[:7], [], ["Catch"], HEAD, *ROWS[7:]],
}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("form", REPEATED)
def test_a_repeated_header_is_skipped_and_listed(load, form, writer):
    data = load(WRITERS[writer](REPEATED[form]))
    assert is_clean(data)
    assert "skipped as a repeated header: line" in data.choices["header"]


def test_joined_files_may_each_have_a_byte_order_mark(load):
    assert is_clean(load(b"".join(text([HEAD, *part]).encode("utf-8-sig") for part in (ROWS[:5], ROWS[5:]))))


def test_parts_whose_columns_differ_in_order_are_refused(load):
    with pytest.raises(arena.ArenaError, match="line 20: it repeats the header of line 1 in another order"):
        load(text([HEAD, *ROWS, ["mass", "fin length", "depth", "class"], *ROWS]), doubtful="drop")


@pytest.mark.parametrize(
    ("head", "rows"),
    [(["colour", "kind"], [["red", "eel"], ["grey", "carp"], ["red", "carp"]] * 3), ([400, 410, 420, "kind"], ROWS)],
)
def test_a_repeated_first_row_that_may_be_data_is_a_question(load, head, rows):
    content = text([head, *rows, head, *rows])
    with pytest.raises(arena.ArenaError, match=r"line 1: .* may be a header"):
        load(content, label="last")
    assert [len(load(content, label="last", header=told).y) - 2 * len(rows) for told in (True, False)] == [0, 2]


def test_a_copy_of_a_header_of_numbers_is_a_question(load):
    with pytest.raises(arena.ArenaError, match="line 20: '0, 1, 2, 3' may be a header"):
        load(text([range(4), *ROWS] * 2))


def test_points_edges_and_losses_have_no_stray_rows_either(saved):
    spec = f"points:file={saved(text([HEAD[:3], *X[:9], HEAD[:3], *X[9:], X.sum(axis=0).round(2)]))}"
    with pytest.raises(arena.ArenaError, match=r"line 21: .*doubtful=drop"):
        as_action_set(spec)
    assert as_action_set(f"{spec},doubtful=drop").points.tolist() == X.tolist()
    assert arena.ArmGame(3, 5, saved("from,to\n0,1\nFrom,To\n1,2\n")).feedback == "edges:0>1,1>2"
    losses = saved(",dry,wet\nwalk,0.15,0.93\nride,0.42,0.31\nTotal,0.57,1.24\n")
    with pytest.raises(arena.ArenaError, match=r"line 4: .*doubtful=drop"):
        arena.PartialMonitoring(losses, "0 1; 0 1; 0 1", 5)
    assert arena.PartialMonitoring(losses, "0 1; 0 1", 5, doubtful="drop").choices == 2


WORDS = [("carp", "barbel scales"), ("eel", "long smooth"), ("pike", "long teeth scales")] * 2


@pytest.mark.parametrize("form", ["{} | {}", "{} |body {}", "{}|body {}", "{} 1 'n7|body {}", "{}\t| {}", "{} | {}:1"])
def test_vowpal_wabbit_with_named_labels(load, form):
    data = load("\n".join(form.format(*each) for each in WORDS))
    assert (data.choices["format"], data.features, data.counts) == ("vw", 5, {"carp": 2, "eel": 2, "pike": 2})
    assert data.X.sum(axis=1).tolist() == [2, 2, 3] * 2


@pytest.mark.parametrize(
    ("head", "form"),
    [("class | looks\n", "{} | {}"), ("", "{}|{}"), ("", "{} | {} | 2.5"), ("", "{} | {} | deep water")],
)
def test_a_table_of_texts_between_bars_is_no_vowpal_wabbit(load, head, form):
    data = load(head + "\n".join(form.format(*each) for each in WORDS), label="first", header=bool(head))
    assert (data.choices["format"], data.counts) == ("csv", {"carp": 2, "eel": 2, "pike": 2})


def test_words_under_what_may_be_a_header_are_a_question(load):
    with pytest.raises(arena.ArenaError, match="--format csv or --format vw"):
        load("fish | its looks\n" + "\n".join(map(" | ".join, WORDS)))


def npz(**arrays):
    np.savez(content := io.BytesIO(), **arrays)
    return content.getvalue()


@pytest.mark.parametrize("mark", ["null", "NA", "nan"])
@pytest.mark.parametrize("form", ["vw", "npz"])
def test_a_label_that_is_spelt_as_missing_is_a_question_in_every_format(load, form, mark):
    labels = ["1", "2", mark]
    content = npz(X=np.eye(3), y=labels) if form == "npz" else "".join(f"{each} | a:1\n" for each in labels)
    with pytest.raises(arena.ArenaError, match=f"(line 3|row 2): the label '{mark}' may be a class.*--text label"):
        load(content)
    assert [load(content, text="label").label_names, load(content, missing="drop").label_names] == [
        ("1", "2", mark),
        ("1", "2"),
    ]


ARFF = "@relation r\n@attribute a real\n@attribute class {x,y}\n@data\n"
WEIGHTED = {
    "vw": lambda u, v: f"x {u} | a:5\ny {v} 'tag| a:7\n",
    "arff": lambda u, v: f"{ARFF}5,x,{{{u}}}\n{{0 7, 1 y}}, {{{v}}}\n",
    "npz": lambda u, v: npz(X=[[5], [7]], y=["x", "y"], sample_weight=[u, v]),
    "csv": lambda u, v: f"a,Sample weight,class\n5,{u},x\n7,{v},y\n",
}


@pytest.mark.parametrize("form", WEIGHTED)
def test_unequal_weights_are_a_question(load, form):
    with pytest.raises(arena.ArenaError, match=r"(line \d|row 1): it has the weight 0.5, .* has 1, .*--weights ignore"):
        load(WEIGHTED[form](1, 0.5))
    for data in load(WEIGHTED[form](1, 0.5), weights="ignore"), load(WEIGHTED[form](2, 2)):
        assert data.X.tolist() == [[5], [7]]


def test_joined_arff_files_are_named_as_such(load):
    with pytest.raises(arena.ArenaError, match="line 6: @relation starts a second header"):
        load(f"{ARFF}5,x\n{ARFF}7,y\n")


SLIPS = {
    "csv": (lambda rows: text([HEAD, *rows]), "line 6", "mass"),
    "libsvm": (lambda rows: "".join(f"{len(k)} 1:{a} 2:{b} 3:{c}\n" for a, b, c, k in rows), "line 5", "feature 2"),
    "vw": (lambda rows: "".join(f"{k} |f z:{a} m:{b} d:{c}\n" for a, b, c, k in rows), "line 5", "f m"),
    "npz": (lambda rows: npz(X=[row[:3] for row in rows], y=KINDS), "row 4", "column 1"),
}


@pytest.mark.parametrize("scale", ["standard", "max"])
@pytest.mark.parametrize("slip", [-999, 325, 1e300])
@pytest.mark.parametrize("form", SLIPS)
def test_a_cell_that_squashes_its_column_is_named(load, form, slip, scale):
    write, line, column = SLIPS[form]
    content = write([*ROWS[:4], [ROWS[4][0], slip, *ROWS[4][2:]], *ROWS[5:]])
    (warning,) = load(content, scale=scale).warnings
    assert warning.startswith(f"In {line}, {slip:g} in {column} is so far")
    assert load(write(ROWS), scale=scale).warnings == load(content).warnings == ()


def test_such_a_cell_keeps_its_line_when_rows_are_dropped(load):
    content = text([HEAD, ["", 1, 1, "eel"], *ROWS, [5, 9999, 40, "eel"]])
    assert load(content, scale="standard", missing="drop").warnings[0].startswith("In line 21, 9999 in mass")


@pytest.mark.parametrize("first", ["fin length", "BZh", "MZ", "ID3", "+AGE-", "~{fin~}"])
def test_ascii_is_read_as_ascii(load, first):
    data = load(text([[first, *HEAD[1:]], *ROWS]))
    assert (is_clean(data), data.choices["encoding"]) == (True, "ascii")
