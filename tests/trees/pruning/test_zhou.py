"""Figures 4.5 to 4.7 of Zhou's Machine Learning, node by node. Counts are 是 : 否."""

import pytest
from pytest import approx

from dtree_core import fit, read_table, steps

BOOK = {"algorithm": "id3", "force": "脐部"}
HELD = [4, 5, 8, 9, 11, 12, 13]
VALIDATED = BOOK | {"validation_rows": "4,5,8,9,11-13"}
FIGURE_4_5 = """
5:5 脐部?
  凹陷 3:1 色泽?
    青绿 1:0 是
    乌黑 2:0 是
    浅白 0:1 否
  稍凹 2:2 根蒂?
    蜷缩 0:1 否
    稍蜷 2:1 色泽?
      青绿 1:0 是
      乌黑 1:1 纹理?
        清晰 0:1 否
        稍糊 1:0 是
        模糊 0:0 是
      浅白 0:0 是
    硬挺 0:0 是
  平坦 0:2 否
"""
FIGURE_4_6 = """
5:5 脐部?
  凹陷 3:1 是
  稍凹 2:2 是
  平坦 0:2 否
"""
FIGURE_4_7 = """
5:5 脐部?
  凹陷 3:1 是
  稍凹 2:2 根蒂?
    蜷缩 0:1 否
    稍蜷 2:1 色泽?
      青绿 1:0 是
      乌黑 1:1 是
      浅白 0:0 是
    硬挺 0:0 是
  平坦 0:2 否
"""


def drawn(tree):
    columns, lines = tree.data.features, []
    for node in tree.root.walk():
        edge = columns[node.parent.split.column].labels[node.branch] + " " if node.parent else ""
        says = f"{columns[node.split.column].name}?" if node.split else "是否"[tree.label(node)]
        lines.append(f"{'  ' * node.depth}{edge}{node.tally[0]:g}:{node.tally[1]:g} {says}")
    return lines


@pytest.mark.parametrize(
    ("options", "figure", "leaves", "right"),
    [
        (BOOK | {"test_rows": HELD}, FIGURE_4_5, 11, [4, 11, 12]),
        (VALIDATED | {"prune": "pre"}, FIGURE_4_6, 3, [4, 5, 8, 11, 12]),
        (VALIDATED | {"strict": True}, FIGURE_4_7, 7, [4, 5, 8, 11, 12]),
        (VALIDATED, FIGURE_4_6, 3, [4, 5, 8, 11, 12]),
    ],
    ids=["unpruned 4.5", "pre-pruned 4.6", "strict 4.7", "cutting on equal scores 4.6"],
)
def test_the_tree_is_the_books_figure(options, figure, leaves, right):
    model = fit("watermelon_2", **options)
    assert drawn(model.tree) == figure.strip().splitlines()
    assert model.n_leaves == leaves
    said = model.predict(read_table("watermelon_2"))
    assert [row for row in HELD if said[row - 1] == ("是" if row <= 8 else "否")] == right
    assert list(model.scores.values())[-1] == approx(len(right) / 7)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"prune": "pre"}, [("root", 5, 3, "keep"), ("凹陷", 4, 5, "cut"), ("稍凹", 5, 5, "cut")]),
        (
            {"strict": True},
            [
                ("乌黑", 3, 4, "cut"),
                ("稍蜷", 4, 4, "keep"),
                ("凹陷", 4, 5, "cut"),
                ("稍凹", 5, 5, "keep"),
                ("root", 5, 3, "keep"),
            ],
        ),
    ],
    ids=["pre", "post"],
)
def test_nodes_are_judged_in_the_books_order_with_its_counts_of_right_rows(options, expected):
    trace = list(steps("watermelon_2", **VALIDATED, **options))
    edges = {s.node: (s.branch or "root").split()[-1] for s in trace if s.kind == "open"}
    verdicts = [s for s in trace if s.kind in ("keep", "cut")]
    assert [(edges[s.node], 7 - s.as_subtree, 7 - s.as_leaf, s.kind) for s in verdicts] == expected


@pytest.mark.parametrize("method", ["pre", "reduced-error"])
def test_without_the_books_root_either_pruning_gets_four_of_seven(method):
    model = fit("watermelon_2", algorithm="id3", validation_rows=HELD, prune=method)
    assert model.scores["validation"] == approx(4 / 7)
