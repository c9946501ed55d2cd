import re
import shlex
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
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    f"{page.stem}-{number}": code
    for page in PAGES
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_runs_alone_and_prints(name, capsys, monkeypatch, tmp_path):
    module = types.ModuleType("example")
    monkeypatch.setitem(sys.modules, "example", module)
    monkeypatch.chdir(tmp_path)
    exec(compile(EXAMPLES[name], name, "exec"), vars(module))
    assert capsys.readouterr().out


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
        line for page in PAGES for line in re.findall(r"(?:^|py |&& )arena ([^#>&\n]*)", page.read_text("utf-8"), re.M)
    ]
    commands = typer.main.get_command(_app()).commands
    assert len(shown) > 30
    for line in shown:
        name, *words = with_default_plot(shlex.split(line))
        assert commands[name].make_context(name, words).args == []


def test_the_tutorials_commands_run_in_order(cli):
    commands = re.findall(r"^arena (.*)$", (ROOT / "docs" / "first-adversary.md").read_text("utf-8"), re.MULTILINE)
    assert [cli(*command.split())[0] for command in commands] == [0] * 6


def test_the_notebook_runs():
    notebook = nbformat.read(ROOT / "examples" / "first_adversary.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=300).execute()
    assert int(notebook.cells[-1].outputs[-1].data["text/plain"]) > 600_000
