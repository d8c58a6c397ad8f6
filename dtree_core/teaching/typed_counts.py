"""A table of counts as someone types it: a line for each branch, and a number for each class."""

import re
import unicodedata
from dataclasses import replace

import numpy as np

from dtree_core.data.dataset import Column, Dataset
from dtree_core.data.notes import Refusal
from dtree_core.data.table import excerpt
from dtree_core.explain.translator import Translator

MAX_BRANCHES, MAX_CLASSES, MAX_COUNT = 40, 30, 10**9
MAX_REPEATED = 5000  # rows. Larger counts, and fractions, become weights.
_BETWEEN = re.compile(r"[\s,;:|、\[\]()]+")
_GROUPED = re.compile(r"\d{1,3}(,\d{3})+|\d+")
_NUMBER = re.compile(r"(\d+(?:\.\d+)?)[+\-−]?", re.ASCII)  # Mitchell writes [2+, 3−]


def _words(line: str) -> list[str]:
    return [word for word in _BETWEEN.split(line) if word]


def _branch(line: str, n_named: int = 0) -> tuple[str, list[float]]:
    """A name, which a colon may end, and then the counts: no more than there are named classes."""
    name, _, rest = line.partition(":")
    if len(_words(rest)) < 2 or (_NUMBER.fullmatch(name.strip()) and ":" in rest):
        name, rest = "", line  # as in 2:3:4
    if all(_GROUPED.fullmatch(word) for word in rest.split()[-2:]) and len(rest.split()) > 1:
        rest = rest.replace(",", "")  # spaces part these counts, so the commas mark thousands
    words, counts = _words(rest), list[float]()
    while words and (match := _NUMBER.fullmatch(words[-1])):
        if n_named > 1 and len(counts) == n_named:
            break
        counts.insert(0, float(match[1]))
        words.pop()
    return " ".join([name.strip(), *words]).strip(), counts


def _distinct(names: list[str]) -> tuple[str, ...]:
    numbered = (
        f"{name} ({i})" if names.count(name) > 1 else name for i, name in enumerate(names, 1)
    )
    return tuple(map(excerpt, numbered))


def read_counts_table(text: str, tr: Translator) -> Dataset:
    """The rows that the counts stand for. A first line with no counts names the classes."""
    lines = [line.strip() for line in unicodedata.normalize("NFKC", text).splitlines()]
    lines = [line for line in lines if _words(line)]
    header = _words(lines.pop(0)) if lines and not _branch(lines[0])[1] else []
    branches = [_branch(line, len(header)) for line in lines[: MAX_BRANCHES + 1]]
    n_classes = len(branches[0][1]) if branches else 0
    for line, (_, counts) in zip(lines, branches, strict=False):
        if len(counts) != n_classes or not 2 <= n_classes <= MAX_CLASSES or max(counts) > MAX_COUNT:
            raise Refusal("typed_counts.line", line=excerpt(line), most=MAX_CLASSES)
    table = np.array([counts for _, counts in branches]).reshape(len(branches), n_classes)
    if len(branches) > MAX_BRANCHES or np.count_nonzero(table.sum(1)) < 2:
        raise Refusal("typed_counts.branches", most=MAX_BRANCHES)
    if np.count_nonzero(table.sum(0)) < 2:
        raise Refusal("typed_counts.pure")

    classes = header[-n_classes:]
    if len(classes) < n_classes:
        classes = [tr("typed_counts.class", n=k + 1) for k in range(n_classes)]
    names = [name or tr("typed_counts.branch", n=i) for i, (name, _) in enumerate(branches, 1)]
    branch, label = np.nonzero(table)
    feature = Column("A", branch.astype(np.float64), _distinct(names))
    target = Column("", label.astype(np.float64), _distinct(classes))
    data, cells = Dataset((feature,), target, np.arange(len(branch)) + 1), table[branch, label]
    if (cells % 1).any() or cells.sum() > MAX_REPEATED:
        return replace(data, weights=cells)
    return data.repeated(cells.astype(np.intp))
