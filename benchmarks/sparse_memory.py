"""The memory that a large sparse file takes.

python benchmarks/sparse_memory.py
"""

import tempfile
import time
from pathlib import Path

import numpy as np
from timing import peak_megabytes


def text_set(path, rows=20_000, words=60_000, classes=20):
    """Documents of about 100 words: most by Zipf's law, and some from their class's own share of the words."""
    rng, frequency = np.random.default_rng(0), np.cumsum(1 / np.arange(1, words + 1))
    with path.open("w") as file:
        for label in rng.integers(classes, size=rows):
            common = np.searchsorted(frequency, rng.random(100) * frequency[-1])
            own = label + classes * rng.integers(words // classes, size=20)
            found, counts = np.unique([*common, *own], return_counts=True)
            print(label, *(f"{word + 1}:{count}" for word, count in zip(found, counts, strict=True)), file=file)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        text_set(file := Path(folder) / "text.svm")
        for learner in ["banditron"], ["gaptron"], ["perceptron", "--feedback", "full"]:
            began = time.perf_counter()
            peak = peak_megabytes("play", *learner, "--data", file)
            print(f"{learner[0]}: {peak:.0f} MB, {time.perf_counter() - began:.0f} s")
