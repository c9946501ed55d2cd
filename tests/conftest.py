import sys

import hypothesis
import pytest

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _forget_plugin_folders(monkeypatch):
    """Loading a plugin file makes its neighbours importable, and one test's files must not meet another's."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("arena.plugins.files._folders", [])


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs `arena …` in an empty folder, and gives (exit status, standard output, standard error)."""
    from arena.cli.main import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return (stopped.value.code, *capsys.readouterr())

    return run
