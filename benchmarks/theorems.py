"""Does each theorem in examples/theorems hold, and is its false twin refuted?

python benchmarks/theorems.py [STEM]... [--only true|false] [-- OPTION...]

A file's docstring ends with the two commands, the true one first. Each witness is replayed. Options after `--` go to
every command. The exit status is 1 unless every verdict is right.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[1] / "examples" / "theorems"


def arena(*words):
    return subprocess.run([sys.executable, "-m", "arena", *words], cwd=FOLDER, capture_output=True, text=True)


def judged(command, more):
    with tempfile.TemporaryDirectory() as folder:
        done = arena(*shlex.split(command)[1:], "--json", "--witness", witness := f"{folder}/witness.json", *more)
        found = json.loads(done.stdout) if done.stdout else {"verdict": "error", "reason": done.stderr[-900:]}
        if found["verdict"] == "violated" and (again := arena("replay", witness)).returncode != 1:
            return {"verdict": "unrepeated", "reason": again.stdout + again.stderr}
    return found


def main():
    ours = sys.argv[1 : sys.argv.index("--")] if "--" in sys.argv else sys.argv[1:]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stems", nargs="*", metavar="STEM")
    parser.add_argument("--only", choices=("true", "false"))
    options, wrong = parser.parse_args(ours), 0
    for file in (each for each in sorted(FOLDER.glob("*.py")) if each.stem in (options.stems or [each.stem])):
        commands = [line for line in file.read_text("utf-8").splitlines() if line.startswith("arena verify")]
        for truth, right, command in zip(("true", "false"), ("holds", "violated"), commands, strict=True):
            if options.only in (None, truth):
                began, found = time.perf_counter(), judged(command, sys.argv[len(ours) + 2 :])
                numbers = f"{found.get('ratio') or float('nan'):5.2f} {time.perf_counter() - began:4.0f} s"
                print(f"{file.stem:13} {truth:5} {found['verdict']:12} {numbers}  {found['reason']}", flush=True)
                wrong += found["verdict"] != right
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
