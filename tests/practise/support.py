"""A node's questions, and the textbook's arithmetic with room for a slip, written afresh."""

import math

from dtree_core.analysis.learning import Study
from dtree_core.data.prepare import prepare
from dtree_core.data.reader import read_table
from dtree_core.explain.hints import questions
from dtree_core.explain.names import Names
from dtree_core.explain.words import Words
from dtree_core.trees.options import Options


def problem(table, **options):
    data = prepare(read_table(table))
    return data, Options(**options).resolve(data)


def grown(table, lang="en", **options):
    study = Study(*problem(table, **options))
    assert study.steps
    return study, Names(study.growth.tree, Words(lang))


def asked(table, column, path=(), **options):
    study, names = grown(table, **{"algorithm": "id3"} | options)
    node = names.tree.root
    for branch in path:
        node = node.children[branch]
    board = study.boards.at(node)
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
