"""No row, feature or class is lost or merged on a guess, in a data set, an edge list or a file of points."""

import datetime
import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

import arena
from arena.games.linear.named_sets import as_action_set

AS_IS = {"scale": "none", "norm": "none", "bias": False}
U = [0.94, 0.32, 0.98, 0.18, -0.31, 2.99, -0.33, 0.44, 4.4, 0.8, 0.4, 3.22]
V = [17, 4, 950, 31, 8, 120, 77, 5, 64, 12, 40, 230]
KINDS = ["cat", "dog", "owl"] * 4
ROWS = [list(row) for row in zip(U, V, KINDS, strict=True)]


def text(*rows, mark=","):
    return "".join(mark.join(map(str, row)) + "\n" for row in rows)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (file := tmp_path / "file").write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    return save


@pytest.fixture
def load(saved):
    return lambda content, **options: arena.load_data(saved(content), **AS_IS | options)


def with_column(cells, name="extra", **options):
    return text([name, "u", "v", "label"], *([cell, *row] for cell, row in zip(cells, ROWS, strict=True)), **options)


HEAD = ["u", "v", "kind"]
SAME = {
    "title with one comma": "Birds, as weighed\n" + text(HEAD, *ROWS),
    "title as wide as the table": "Birds, as weighed, by hand\n" + text(HEAD, *ROWS),
    "wider title with numbers": "Survey, 2023, 2024, 2025, final\n\n" + text(HEAD, *ROWS),
    "title with commas and no header": "Birds, as weighed, by hand, and by eye\n" + text(*ROWS),
    "title with commas over semicolons": "Birds, as weighed, by hand\n" + text(HEAD, *ROWS, mark=";"),
    "facts above the header": "Birds,,\nRows,12,\n" + text(HEAD, *ROWS),
    "header with an empty cell": text(["u", "", "kind"], *ROWS),
    "xlsx": workbook(birds=[HEAD, *ROWS]),
    "xlsx with a title and margins": workbook(birds=[["Birds"], [], *([None, *row] for row in [HEAD, *ROWS])]),
    "xlsx with numbers as text": workbook(birds=[list(map(str, row)) for row in ROWS]),
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_table(load, form):
    data = load(SAME[form])
    assert (data.X.tolist(), data.counts) == (np.c_[U, V].tolist(), {"cat": 4, "dog": 4, "owl": 4})


WITH_UNITS = ["{}%", "{} kg", "${}", "{}.5cm", "USD {}", "€ {}.25", "{} m/s", "{} m2", "{}.1 °C"]
WITH_TEXT = ["{}/80", "{}.1 ± 0.2", "{}.5D+01", "1h {}m", "{}x64", "tensor({}.25)", "np.int64({})", "{}+4j"]


@pytest.mark.parametrize("form", [*WITH_UNITS, *WITH_TEXT])
def test_numbers_with_a_unit_are_no_id(load, form):
    content = with_column(map(form.format, V))
    with pytest.raises(arena.ArenaError, match=r"line 2: extra holds numbers with a sign, a unit.*--drop"):
        load(content)
    assert [load(content, **{option: "extra"}).X.shape[1] for option in ("drop", "text")] == [2, 14]


@pytest.mark.parametrize("form", ["P{:04}", "sample_{}"])
def test_numbered_names_are_an_id(load, form):
    assert load(with_column(map(form.format, V))).choices["drop"] == "extra (an id)"


def test_a_header_as_r_writes_it_names_the_columns_after_the_row_names(load):
    data = load(text(HEAD, *([place, *row] for place, row in enumerate(ROWS, 1)), mark=" "), label="kind")
    assert data.X.tolist() == np.c_[U, V].tolist()


def test_ranges_that_repeat_are_categories(load):
    assert load(with_column(["10-19", "20-29", "30-39"] * 4)).X.shape == (12, 5)


def test_a_few_numbered_values_are_categories(load):
    assert load(with_column(["1st", "2nd", "36 months"] * 4)).X.shape == (12, 5)


@pytest.mark.parametrize("form", ["%d-%b-%y", "%Y-%m-%d", "%B %d %Y", "%d.%m.%Y", "%a %d %b %Y", "%H:%M", "%b-%y"])
def test_dates_never_become_features_in_silence(load, form):
    days = [(datetime.datetime(2024, 1, 1) + datetime.timedelta(days=40.01 * n)).strftime(form) for n in range(12)]
    data = load(with_column(days))
    assert (data.X.shape[1], "extra holds dates, and is left out" in data.warnings[0]) == (2, True)
    with pytest.raises(arena.ArenaError, match="line 2: extra holds dates"):
        load(with_column([*days[:11], days[0]]))


def test_names_that_nearly_never_repeat_get_a_warning(load):
    (warning,) = load(with_column([*"abcdefghijk", "a"])).warnings
    assert "extra has 11 values in 12 rows" in warning


@pytest.mark.parametrize(("name", "cells"), [("age", range(20, 32)), ("index", U), ("", U)])
def test_a_feature_that_only_resembles_an_id_is_kept(load, name, cells):
    assert load(with_column(cells, name)).X[:, 0].tolist() == list(cells)


@pytest.mark.parametrize(
    ("header", "rows"),
    [([400, 410, "Species"], ROWS), ([2019, 2020, 2021], [[u, -u, at % 3] for at, u in enumerate(U)])],
)
def test_a_header_of_numbers_is_a_question(load, header, rows):
    with pytest.raises(arena.ArenaError, match=r"line 1: .* may be a header, or a row of data. Give --header or --no"):
        load(text(header, *rows))
    assert [len(load(text(header, *rows), header=told).y) for told in (True, False)] == [12, 13]


@pytest.mark.parametrize("first", [["", "", "", "", "cat"], ["red", "", "", "", "cat"], ["", 3, "", "", "cat"]])
def test_a_first_row_with_empty_cells_is_a_row(load, first):
    assert len(load(text(first, *(["red", u, u, v, kind] for u, v, kind in ROWS)), label="last").y) == 13


def test_a_short_first_row_is_no_title(load):
    with pytest.raises(arena.ArenaError, match="line 1: it has 2 cells"):
        load(text(["red", "cat"], *(["red", *row] for row in ROWS)))


@pytest.mark.parametrize("mark", [";", "\t"])
def test_a_point_that_may_divide_thousands_is_a_question(load, mark):
    rows = ["mass", "label"], [950, "a"], ["1.200", "b"], ["1.850", "a"]
    with pytest.raises(arena.ArenaError, match=r"line 3: '1.200' may have a decimal point.*--decimal"):
        load(text(*rows, mark=mark))
    assert [load(text(*rows, mark=mark), decimal=each).X[1, 0] for each in ",."] == [1200, 1.2]
    assert [load(text(*rows, [proof, "b"], mark=mark)).X[1, 0] for proof in ("1.000.000", "0.5")] == [1200, 1.2]
    assert load(text(*rows)).X[1, 0] == 1.2


@pytest.mark.parametrize("names", [("1.1", "1.10", "1.2"), ("01", "1", "2"), (str(2**53), str(2**53 + 1), "9" * 20)])
def test_labels_that_differ_as_text_stay_apart(load, names):
    data = load(text(["u", "label"], *zip(U, names * 4, strict=True)))
    assert (data.counts, len(data.warnings)) == (dict.fromkeys(names, 4), len(names[0]) < 9)


@pytest.mark.parametrize("name", ["NA", "Na", "null", "nan"])
def test_a_class_that_is_spelt_as_missing_can_be_kept(load, name):
    content = text(HEAD, *ROWS).replace("cat", name)
    with pytest.raises(arena.ArenaError, match=f"line 2: the label '{name}' may be a class.*--text kind"):
        load(content)
    assert load(content, text="kind").counts[name] == 4
    assert "--text kind" in load(content, missing="drop").warnings[0]


def test_a_workbook_with_two_sheets_is_a_question(load):
    content = workbook(notes=[["By hand"]], birds=[HEAD, *ROWS])
    with pytest.raises(arena.ArenaError, match=r"several sheets: notes, birds. Give --sheet"):
        load(content)
    assert load(content, sheet="birds").X[:, 0].tolist() == U


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (workbook(a=[HEAD, *ROWS, ["=1+1", 2, "cat"]]), "line 14: a formula has no stored value"),
        (workbook(a=[HEAD, *ROWS, ["#DIV/0!", 2, "cat"]]), "line 14: '#DIV/0!' in u"),
        (workbook(a=[HEAD, *ROWS])[:-50], "damaged"),
        (workbook(), "empty"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_workbook_is_refused_with_its_cause(load, content, cause):
    with pytest.raises(arena.ArenaError, match=re.escape(cause)):
        load(content)


ARFF = "@relation r\n@attribute u numeric\n@attribute v real\n@attribute class {cat,dog,owl}\n@data\n" + text(*ROWS)
ARFFS = {
    "integer": ARFF.replace("numeric", "integer"),
    "comments": re.sub(r"\n", " % it's {a} note\n", ARFF),
    "comments with no space": re.sub(r"\n", "%note\n", ARFF),
    "ranges": ARFF.replace("numeric", "INTEGER [1, 10]").replace("real", "real[0.0,1.0]"),
    "trailing commas": ARFF.replace("t\n", "t,\n"),
    "tabs": ARFF.replace(",", "\t").replace(" ", "\t"),
    "quotes": ARFF.replace("cat", "'cat'").replace(" u ", ' "u\'s, %" ').replace("class {", "class{"),
    "weights": ARFF.replace("dog\n", "dog, {2.5}\n"),
    "sparse rows with weights": re.sub(r"(.*),(\d+),dog\n", r"{0 \1, 1 \2, 2 dog}, {3}\n", ARFF),
    "dates": re.sub(
        r"(?m)^(?=[-\d])", '"2020-01-01 10:00",', ARFF.replace(" r\n", ' r\n@attribute d DATE "y-M-d H:m"\n')
    ),
}


@pytest.mark.parametrize("form", ARFFS)
def test_arff_is_read_as_weka_reads_it(load, form):
    data = load(ARFFS[form], weights="ignore")
    assert (data.X.tolist(), data.counts) == (np.c_[U, V].tolist(), {"cat": 4, "dog": 4, "owl": 4})
    assert ("weights" in data.choices) == ("weights" in form)
    assert len(data.warnings) == (form == "dates")


@pytest.mark.parametrize("names", [("NA", "Na", "null"), ("01", "1", "1.0"), ("'?'", "50%", "'a\\'s, b'")])
def test_a_declared_value_is_text(load, names):
    data = load(ARFF.replace("cat", names[0]).replace("dog", names[1]).replace("owl", names[2]))
    assert data.counts == {each.strip("'").replace("\\", ""): 4 for each in names}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,,cat", "Write ?"),
        ("1,NA,cat", "'NA' in v"),
        ("{0 1, 0 2}", "different"),
        ("{3 1}", "0 to 2"),
        ("1,2,'c", "quote"),
    ],
)
def test_a_broken_arff_row_is_named(load, row, cause):
    with pytest.raises(arena.ArenaError, match=f"line 18: .*{re.escape(cause)}"):
        load(ARFF + row)


def test_unnamed_features_and_unsorted_indices(load):
    assert load("1 | :1 :0 |s :5\n2 | :0 :2 |s :6\n").X.tolist() == [[1, 0, 5], [0, 2, 6]]
    assert load("1 10:3 2:1.5 1:0.1 # c\n2 1:1\n").X[0, [0, 1, 9]].tolist() == [0.1, 1.5, 3]


CYCLE = [[0, 1], [1, 2], [2, 0]]


@pytest.mark.parametrize(
    "content",
    [
        text(["source", "target"], *CYCLE),
        text(["From vertex", "To vertex"], *CYCLE, mark="\t").encode("utf-16"),
        "A cycle, of three, to try\n\n" + text(["u", "v"], *CYCLE, mark=";"),
        "My graph\nfrom to\n0 1 {}\n1 2 # c\n2 0\n1\n",
        "0 -> 1\n1>2\n2 0\n",
        "0,1\n1 2\n2;0\n",
        workbook(edges=[["from", "to"], *CYCLE]),
    ],
    ids=range(7),
)
def test_every_form_of_an_edge_list_gives_the_same_graph(saved, content):
    assert sorted(map(list, arena.observability(saved(content)).graph.edges)) == CYCLE


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("x 1\n0 1\n", "line 1"),
        ("0 1\na b\n", "line 2"),
        ("0 1 0.5\n", "one edge"),
        ("from,to\n0,\n1,\n", "line 2: neither it nor any other"),
        ("0 1\n1 2147483648\n", "limit is"),
    ],
)
def test_a_bad_edge_list_is_refused(saved, content, cause):
    with pytest.raises(arena.ArenaError, match=cause):
        arena.observability(saved(content))


@pytest.mark.parametrize("head", [[], [["from", "to"]]])
@pytest.mark.parametrize("mark", [",", "\t", " -> "])
def test_a_vertex_may_have_spaces_in_its_name(saved, mark, head):
    roads = [("source", "target"), ("source", "New Town"), ("New Town", "target"), ("target", "Old Town Hall")]
    assert sorted(as_action_set(f"paths:file={saved(text(*head, *roads, mark=mark))}").edges) == sorted(roads)


POINTS = [[1, 0], [0, 1], [-1, 0.5], [0.25, -1]]


@pytest.mark.parametrize(
    "content",
    [
        text(["x", "y"], *POINTS),
        "Points, in the plane\n" + text(["x", "y"], *POINTS),
        text(["x", "y"], *POINTS, mark=";").replace(".", ",").encode("utf-16"),
        pd.DataFrame(POINTS).to_csv(),
        pd.DataFrame(POINTS, columns=["x", "y"]).rename_axis("id").to_csv(),
        workbook(points=[[], *([None, *row] for row in [["x", "y"], *POINTS])]),
    ],
    ids=range(6),
)
def test_every_form_of_a_file_of_points_gives_the_same_set(saved, content):
    assert as_action_set(f"points:file={saved(content)}").points.tolist() == POINTS


def test_a_first_point_that_may_be_a_header_is_a_question(saved):
    spec = f"points:file={saved(pd.DataFrame(POINTS, dtype=float).to_csv(index=False))}"
    with pytest.raises(arena.ArenaError, match="header=true or header=false"):
        as_action_set(spec)
    assert [len(as_action_set(f"{spec},header={told}").points) for told in ("true", "false")] == [4, 4 + 1]


@pytest.mark.parametrize(
    "text",
    [
        "to,from\n1,0\n2,1\n",
        "Source;Target\n0;1\n1;2\n",
        "0.000e+00 1.000e+00\n1.000e+00 2.000e+00\n",
        "0.0,1.0\n1,2\n",
    ],
)
def test_an_edge_list_follows_its_header_and_takes_whole_numbers_as_numpy_writes_them(text, tmp_path):
    (file := tmp_path / "edges.csv").write_text(text)
    assert arena.ArmGame(3, 5, file).feedback == "edges:0>1,1>2"


@pytest.mark.parametrize("row", [",1", "#REF!,1", "0,#DIV/0!"])
def test_an_edge_that_has_lost_an_end_is_not_dropped_in_silence(row, tmp_path):
    (file := tmp_path / "edges.csv").write_text(f"from,to\n1,2\n{row}\n2,0\n")
    with pytest.raises(arena.ArenaError, match="line 3: one end of its edge"):
        arena.ArmGame(3, 5, file)


def test_a_whole_signal_is_the_same_however_it_is_written():
    game = arena.PartialMonitoring("0 1; 1 0", "0E+00 0; 1.0 2", horizon=5)
    assert game.signal_table.tolist() == [[0, 0], [1, 2]]
