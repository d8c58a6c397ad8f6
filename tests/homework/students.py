"""Students who read a sheet's HTML and work it with the naive learner, rightly or with slips."""

import html
import json
import re
from dataclasses import replace
from fractions import Fraction
from math import log

from tests.naive import CLASS_IMPURITIES, Learner

MEASURES = {
    "id3": ["entropy", "gain"],
    "c45": ["entropy", "gain", "split_info", "gain_ratio"],
    "cart": ["gini", "gini_gain"],
}


def _cell(text):
    return Fraction(text.replace("−", "-")) if re.fullmatch(r"−?[\d.]+", text) else text


def tables(page):
    """Each table of rows, with its header first."""
    return [
        [
            list(map(html.unescape, re.findall(r"<t[hd]>(?:<span>)?(.*?)</", row)))
            for row in table.split("<tr>")[1:]
        ]
        for table in re.findall(r"<table (?:class=\"rows\"|border).*?</table>", page, re.S)
    ]


def attribute(page, name):
    return json.loads(html.unescape(re.search(rf'data-{name}="(.*?)"', page)[1]))


class Solver:
    """Needs a sheet with the prediction and the pruning, or with neither."""

    def __init__(self, page, algorithm):
        self.page, self.algorithm = page, algorithm
        (header, *rows), *more = tables(page)
        self.names, self.rows = header[1:-1], [self._row(row[1:]) for row in rows]
        self.learner = Learner(self.rows, algorithm)
        self.root = self.learner.grow()
        if more:
            self.new_row = self._row(more[0][1])
            self.validation = [self._row(row[1:]) for row in more[1][1:]]

    @staticmethod
    def _row(cells):
        return (*map(_cell, cells[:-1]), cells[-1])

    @property
    def impurity(self):
        return float(CLASS_IMPURITIES[tuple(MEASURES[self.algorithm][:2])](self.root.rows))

    def path(self, row, root=None):
        nodes = [root or self.root]
        while nodes[-1].children:
            nodes.append(nodes[-1].children[nodes[-1].split.branch(row)])
        return nodes

    def label(self, node):
        return self.learner.label(node.value)

    def errors(self, root=None):
        """On the validation rows: with the last split on the first one's path, and without it."""
        node = self.path(self.validation[0], root)[-2]
        paths = [(self.path(row, root), row[-1]) for row in self.validation]
        kept = sum(self.label(path[-1]) != y for path, y in paths)
        ends = [(node if any(node is x for x in path) else path[-1], y) for path, y in paths]
        return kept, sum(self.label(end) != y for end, y in ends)

    def _class(self, label):
        choices = attribute(self.page, "choices")
        return next(
            x["value"] for x in choices if x["label"].endswith(f": {label}") and not x["branches"]
        )

    def _choice(self, split):
        """The entry of the sheet's list for a split, and the branch that each of its lines is."""
        own = [
            x
            for x in attribute(self.page, "choices")
            if x["value"].split(":")[:2] == ["split", str(split.column)]
        ]
        if split.groups is None:
            return own[0]["value"], [0, 1]
        for choice in own:
            lines = [
                set(re.split(" [=∈] ", x)[1].strip("{}").split(", ")) for x in choice["branches"]
            ]
            order = [
                [i for i, group in enumerate(split.groups) if set(group) <= line] for line in lines
            ]
            if all(len(found) == 1 for found in order):
                return choice["value"], [found[0] for found in order]
        raise AssertionError(split)

    def tree(self, node, box="tree"):
        if not node.children:
            return {box: self._class(self.label(node))}
        value, order = self._choice(node.split)
        form = {box: value}
        if node.split.groups is None:
            form[f"{box}.cut"] = str(float(node.split.threshold))
        for line, branch in enumerate(order):
            form |= self.tree(node.children[branch], f"{box}.{line}")
        return form

    def scores(self, split):
        form = {
            f"{split.column}.{m}": f"{float(split.measures[m]):.3f}"
            for m in MEASURES[self.algorithm]
        }
        if f'name="{split.column}.cut"' in self.page:
            is_numeric = split.groups is None
            cut = float(split.threshold) if is_numeric else self._choice(split)[0].split(":")[2]
            form[f"{split.column}.cut"] = str(cut)
        return form

    def uses_of(self, root):
        """The answers that come from a tree."""
        kept, cut = self.errors(root)
        return self.tree(root) | {
            "winner": str(root.split.column),
            "prediction": self._class(self.label(self.path(self.new_row, root)[-1]))[5:],
            "pruning.kept": str(kept),
            "pruning.cut": str(cut),
            "pruning.verdict": "cut" if cut <= kept else "keep",
        }

    def right(self):
        form = {"impurity": f"{self.impurity:.3f}"}
        for split in self.root.candidates:
            form |= self.scores(split)
        return form | self.uses_of(self.root)

    def with_natural_logarithms(self):
        form = self.right() | {"impurity": f"{self.impurity * log(2):.3f}"}
        for split in self.root.candidates:
            for measure in set(MEASURES[self.algorithm]) - {"gain_ratio"}:
                form[f"{split.column}.{measure}"] = f"{split.measures[measure] * log(2):.3f}"
        return form

    def with_one_split(self):
        leaves = [replace(child, children=[]) for child in self.root.children]
        return self.tree(replace(self.root, children=leaves))

    def wrong(self):
        """Every number is a guess, every choice is wrong, and there is no tree."""
        right = self.right()
        form = {
            box: "7" for box in right if re.match(r"\d\.(?!cut)|impurity|pruning.(kept|cut)", box)
        }
        form["winner"] = str((int(right["winner"]) + 1) % len(self.names))
        form["prediction"] = str(1 - int(right["prediction"]))
        return form | {"pruning.verdict": "cut" if right["pruning.verdict"] == "keep" else "keep"}

    def answer_file(self, form, saved="2027-03-01T10:00:00.000Z"):
        return json.dumps(attribute(self.page, "file") | {"saved": saved, "answers": form}).encode()
