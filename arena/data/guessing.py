"""Which format a text is in. The file's name plays no part."""

import re

from arena.data.labels import LABEL_NAMES
from arena.tables.faults import Ambiguous
from arena.tables.numbers import is_number

_LIBSVM = re.compile(r"[^\s:|]+(\s+\w+:[^\s:;]+)+\s*(#.*)?")
# What stands before the first bar: nothing, a number and whatever follows it, or a name with its weight and its tag.
_VW_HEAD = re.compile(r"|[-+\d.:,]+(\s.*)?|[^\s;]+(\s+([-+.\d]\S*|\S+:\S+))*(\s+'\S*\s*|\s+\S+|\s*)")
_VALUED = re.compile(r":[-+.\d]")


def _could_be_vw(line: str, spaces: set[str]) -> bool:
    """Whether its bars start namespaces, as opposed to dividing cells. `spaces` has the words right after bars."""
    head, *sections = line.split("|")
    if not sections or not _VW_HEAD.fullmatch(head):
        return False
    if len(sections) > 1 and any(is_number(each.strip()) for each in sections):
        return False
    if _VALUED.search(line):
        return True
    unnamed = sum(not each[:1].strip() for each in sections)
    return unnamed <= 1 and (unnamed == 1 or head[-1:].isspace() or len(spaces) <= len(sections))


def _has_features(line: str) -> bool:
    """A cell of a table is mostly one bare value, not several or name:value."""
    return bool(re.search(r"\|[^|]*(:\S|[^\s|]\s+[^\s|])|^[\d.]+:[-\d]", line))


def _is_vw(lines: list[str]) -> bool:
    spaces = {name for line in lines for name in re.findall(r"\|([^\s|]+)", line)}
    fitting = [line for line in lines if _could_be_vw(line, spaces)]
    if 2 * len(fitting) <= len(lines) or not any(map(_has_features, fitting)) or all(e[0] == "|" for e in lines):
        return False
    first, *labels = (re.split(r"[\s|]", line)[0] for line in lines)
    if any(map(_VALUED.search, fitting)) or not first or is_number(first):
        return True
    # Words alone could be a table's texts, which a header would show.
    if first.lower() in LABEL_NAMES or lines[0] not in fitting:
        return False
    if first not in labels and 2 * len(set(labels)) <= len(labels):
        raise Ambiguous(None, f"{lines[0][:60]!r} may be a table's header, or an example for Vowpal Wabbit.", "format")
    return True


def guess_format(text: str) -> str:
    lines = [line for line in map(str.strip, text[:1_000_000].split("\n")[:2000]) if line and line[0] not in "#%"]
    if any(re.match(r"@(relation|attribute)\s", line, re.IGNORECASE) for line in lines[:5]):
        return "arff"
    if _is_vw(lines):
        return "vw"
    return "libsvm" if 2 * sum(bool(_LIBSVM.fullmatch(line)) for line in lines) > sum(map(_has_more, lines)) else "csv"


def _has_more(line: str) -> bool:
    """A LIBSVM row of zeros is only a label, and tells nothing."""
    return bool(re.search(r"[\s,;|]", line))
