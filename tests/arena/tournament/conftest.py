import gzip
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def unpack():
    """Puts a sample of `stored`, such as "5e62716/arms", into a new folder."""

    def into(sample, folder):
        packed = Path(__file__).with_name("stored") / f"{sample}.sqlite.gz"
        Path(folder).mkdir()
        Path(folder, "results.sqlite").write_bytes(gzip.decompress(packed.read_bytes()))
        return folder

    return into
