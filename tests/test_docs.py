import glob
import linecache
import re
import shlex
import shutil
import sys
import types
from pathlib import Path

import nbclient
import nbformat
import pytest
import typer

from arena.cli.main import _app
from arena.cli.saving import with_default_plot

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCKS = r"```python\n(.*?)```(?:\s*```text\n(.*?)```)?"
NUMBER = r"-?\d+\.?\d*(?:e-?\d+)?"
EXAMPLES = {
    f"{page.stem}-{number}": found
    for page in PAGES
    for number, found in enumerate(re.findall(BLOCKS, page.read_text("utf-8"), re.DOTALL))
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_runs_alone_and_prints_what_its_page_shows(name, capsys, monkeypatch, tmp_path):
    module = types.ModuleType("example")
    monkeypatch.setitem(sys.modules, "example", module)
    monkeypatch.chdir(tmp_path)
    code, shown = EXAMPLES[name]
    monkeypatch.setitem(linecache.cache, name, (0, None, code.splitlines(keepends=True), name))  # as a notebook does
    exec(compile(code, name, "exec"), vars(module))
    texts = capsys.readouterr().out, shown
    printed, promised = ([float(each) for each in re.findall(NUMBER, text)] for text in texts)
    assert shown
    assert len({re.sub(rf"{NUMBER}|\s", "", text) for text in texts}) == 1
    assert printed == pytest.approx(promised, rel=1e-3, abs=1e-4)  # a page rounds to four decimals


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_sections_find_their_heading(page):
    for file, section in re.findall(r"\]\(([^)#:]*)#([^)]+)\)", page.read_text("utf-8")):
        headings = re.findall(r"^#+ (.*)", (page.parent / file if file else page).read_text("utf-8"), re.MULTILINE)
        assert section in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


def test_every_command_shown_has_those_options():
    shown = [
        line
        for page in PAGES
        for line in re.findall(r"(?:^|py |&& |\$ )arena ([^#>&\n]*)", page.read_text("utf-8"), re.M)
    ]
    commands = typer.main.get_command(_app()).commands
    assert len(shown) > 30
    for line in shown:
        name, *words = with_default_plot(shlex.split(line))
        assert commands[name].make_context(name, words).args == []


QUICK_FORMS = {
    "verify": {"--horizons": "64", "--effort": "0.01"},
    "attack": {"--horizons": "64", "--effort": "0.01"},
    "defend": {"--horizons": "16", "--effort": "0.01", "--learner": "uniform"},
    "separation": {"--horizons": "16,32,64", "--quick": None},
    "regimes": {"--horizons": "16,32,64", "--quick": None},
    "rate": {"--horizons": "16,32,64", "--quick": None},
    "obstacle": {"--horizons": "16,32,64", "--seeds": "2"},
}


def quick_form(words):
    """The last value of an option counts."""
    options = QUICK_FORMS.get(words[0], {})
    return [*words, *(word for option in options.items() for word in option if word)]


def status_of(shown):
    """That of the verdict which the page shows. A command that is shown without its output must succeed."""
    return 1 if re.search("Verdict: violated|first step that fails", shown) else 0


def steps_of(page):
    """In order: each file that the page shows, and each command with the output shown for it, if any."""
    for kind, title, body in re.findall(
        r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', page.read_text("utf-8"), re.S | re.M
    ):
        if title:
            yield "file", title, body
        elif kind == "console":
            yield from (("command", *each) for each in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", body, re.M))
        elif kind == "sh" and not body.startswith("#!"):  # a script for a cluster is only parsed
            yield from (
                ("command", each, None) for each in re.findall(r"(?:^|run.py |&& )(arena [^#>&\n]*)", body, re.M)
            )


@pytest.mark.parametrize(
    "page",
    [each for each in PAGES if any(kind == "command" for kind, *_ in steps_of(each))],
    ids=lambda page: page.name,
)
def test_the_commands_of_each_page_run_in_order_and_print_what_it_shows(page, cli, few_seeds, monkeypatch):
    """A line of three dots stands for any output. A command that is shown without its output runs in a quick form."""
    monkeypatch.setenv("COLUMNS", "100")
    shutil.copytree(ROOT / "tests" / "support" / "manual", ".", dirs_exist_ok=True)
    shutil.copytree(ROOT / "examples", "examples")
    for kind, text, shown in steps_of(page):
        if kind == "file":
            Path(text).write_text(shown, "utf-8")
            continue
        words = shlex.split(text.removeprefix("python3 run.py "))[1:]
        words = [each for word in words for each in (glob.glob(word) if word.endswith("/*") else [word])]
        status, out, err = cli(*(quick_form(words) if shown is None else words))
        assert status == status_of(shown or ""), f"{text}\n{out}{err}"
        rest = " ".join(out.split())
        for part in filter(None, (" ".join(each.split()) for each in re.split(r"^\.\.\.$", shown or "", flags=re.M))):
            assert part in rest, text
            rest = rest.partition(part)[2]


def test_the_site_and_the_manuals_first_page_list_every_page():
    listed = [
        set(re.findall(r"([\w-]+\.md)", (ROOT / each).read_text("utf-8"))) for each in ("mkdocs.yml", "docs/index.md")
    ]
    assert {each.name for each in (ROOT / "docs").glob("*.md")} - {"index.md"} <= listed[0] & listed[1]


def test_the_notebook_runs():
    notebook = nbformat.read(ROOT / "examples" / "first_adversary.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=300).execute()
    assert int(notebook.cells[-1].outputs[-1].data["text/plain"]) > 600_000
