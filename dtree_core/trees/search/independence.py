"""Scores a feature's cuts by χ², from the tallies that were recorded for them."""

from dtree_core.trees.chi_square import degrees_of_freedom, deviation, expected
from dtree_core.trees.compilation.compilable import compilable
from dtree_core.trees.search.cuts import add_tally, clear
from dtree_core.trees.search.state import NO_CUT, BuildState


@compilable
def rescore_by_chi_square(build: BuildState, feature: int) -> None:
    """Each branch's impurity becomes minus its part of χ², so that the lowest still wins."""
    cuts, score, whole = build.cuts, build.scores[feature], build.scratch.whole
    n_branches = score["n_branches"]
    clear(whole)
    for branch in range(n_branches):  # every cut divides the same rows
        add_tally(whole, cuts.tallies[branch], 1.0)
    weight, n_classes = 0.0, 0
    for k in range(len(whole)):
        weight += whole[k]
        n_classes += whole[k] > 0
    score["degrees"] = degrees_of_freedom(n_branches, n_classes)

    for cut in range(score["n_cuts"]):
        if cuts.states[cut] == NO_CUT:
            continue
        for index in range(cut * n_branches, (cut + 1) * n_branches):
            tally, branch_weight, part = cuts.tallies[index], 0.0, 0.0
            for k in range(len(whole)):
                branch_weight += tally[k]
            for k in range(len(whole)):
                part += deviation(tally[k], expected(branch_weight, whole[k], weight))
            cuts.impurities[index] = -part
