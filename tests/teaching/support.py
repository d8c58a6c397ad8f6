"""A node's questions, and the textbook's arithmetic with room for a slip, written afresh."""

import math

from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.data.reading.reader import read_table
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.teaching.hints import questions
from dtree_core.training.single_tree import GrownTree
from dtree_core.trees.options import Options


def problem(table, **options):
    data = prepare(read_table(table))
    return data, Options(**options).resolve(data)


def grow(table, lang="en", **options):
    grown = GrownTree(*problem(table, **options))
    assert grown.steps()
    return grown, Names(grown.tree, Translator(lang))


def asked(table, column, path=(), **options):
    grown, names = grow(table, **{"algorithm": "id3"} | options)
    node = names.tree.root
    for branch in path:
        node = node.children[branch]
    board = grown.boards.at(node)
    candidate = next(c for c in board.candidates if names.column(c.split) == column)
    return questions(names, board, candidate)


def entropy(counts, base=2, over=None):
    shares = [count / (over or sum(counts)) for count in counts if count]
    return -sum(p * math.log(p, base) for p in shares)


def gini(counts):
    return 1 - sum((count / sum(counts)) ** 2 for count in counts)


def after(branches, impurity=entropy, over=None):
    return sum(sum(b) / (over or sum(map(sum, branches))) * impurity(b) for b in branches)


def plain_mean(branches, impurity=entropy):
    return sum(map(impurity, branches)) / len(branches)
