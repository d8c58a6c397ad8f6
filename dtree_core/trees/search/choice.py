"""Which features are tried at a node, which one wins, and whether that is good enough."""

from collections.abc import Iterator

import numpy as np

from dtree_core.trees.arrays import EACH_VALUE, FUZZY, NONE, SOME_VALUES, Records
from dtree_core.trees.bagging import shuffle
from dtree_core.trees.chi_square import p_value
from dtree_core.trees.compilation.compilable import compilable, entry_point, inlined
from dtree_core.trees.reasons import GO_ON, LeafReason, reason_code
from dtree_core.trees.search.partition import gather_rows
from dtree_core.trees.search.scoring import score_feature
from dtree_core.trees.search.state import BuildState

NO_COLUMNS = reason_code(LeafReason.NO_COLUMNS)
IDENTICAL = reason_code(LeafReason.IDENTICAL)
KNOWN_PURE = reason_code(LeafReason.KNOWN_PURE)
RULED_OUT = reason_code(LeafReason.RULED_OUT)
MIN_SAMPLES_LEAF = reason_code(LeafReason.MIN_SAMPLES_LEAF)
NO_AVERAGE = reason_code(LeafReason.NO_AVERAGE)
NO_GAIN = reason_code(LeafReason.NO_GAIN)
MIN_GAIN = reason_code(LeafReason.MIN_GAIN)
MIN_IMPURITY_DECREASE = reason_code(LeafReason.MIN_IMPURITY_DECREASE)
NOT_SIGNIFICANT = reason_code(LeafReason.NOT_SIGNIFICANT)


@compilable
def features_to_try(build: BuildState, node: int) -> Iterator[int]:
    """Every feature. A forest's node gets a random few, and more until one divides its rows."""
    features, n_offered = build.scratch.features, build.rules.n_offered
    if n_offered < len(features):
        shuffle(build.waiting[node]["seed"], features)
    found = False
    for i in range(len(features)):
        if found and i % n_offered == 0:
            break
        yield features[i]
        found |= build.scores[features[i]]["divides"]


@compilable
def best_feature(build: BuildState, scores: Records) -> int:
    """The first feature with the highest score, or NONE."""
    rules, counts = build.rules, build.counts[0]
    tolerance, least_gain = counts["tolerance"], -np.inf
    if rules.average_gain:  # C4.5 asks for at least the average gain
        total, n = 0.0, 0
        for feature in range(len(scores)):
            score = scores[feature]
            many_valued = build.table.features[feature]["many_valued"]
            score["averaged"] = score["allowed"] and not many_valued
            if score["averaged"]:
                total, n = total + score["gain"], n + 1
        counts["average_gain"] = total / max(n, 1)
        slack = rules.average_slack if rules.average_slack else tolerance
        least_gain = counts["average_gain"] - slack if n else np.inf

    winner, highest = NONE, -np.inf
    for feature in range(len(scores)):
        score = scores[feature]
        score["eligible"] = score["allowed"] and score["gain"] >= least_gain
        score["best"] = score["eligible"] and (score["score"] > tolerance or not rules.needs_gain)
        if score["best"]:
            highest = max(highest, score["score"])
            if winner == NONE or score["score"] > scores[winner]["score"] + tolerance:
                winner = feature
    for feature in range(len(scores)):
        if scores[feature]["score"] < highest - tolerance:
            scores[feature]["best"] = False
    return winner


@entry_point
def score_node(build: BuildState, node: int) -> int:
    """The builder's search without its steps. Returns the winner."""
    gather_rows(build, node)
    for feature in features_to_try(build, node):
        score_feature(build, node, feature)
    return best_feature(build, build.scores)


@compilable
def why_not_split(build: BuildState, index: int, winner: int) -> int:
    """The reason to make a leaf of a node whose features have been scored, or GO_ON."""
    rules, scores, nodes = build.rules, build.scores, build.tree.nodes
    if build.waiting[index]["forced_split"] != NONE:
        return GO_ON
    if winner != NONE:
        tolerance, score = build.counts[0]["tolerance"], scores[winner]["score"]
        scale = nodes[index]["weight"] if rules.chi_square else 1.0
        if rules.min_gain and (score + tolerance) * scale < rules.min_gain:
            return MIN_GAIN
        degrees = scores[winner]["degrees"]
        if rules.significance and p_value(score * scale, degrees) > rules.significance:
            return NOT_SIGNIFICANT
        gain = scores[winner]["gain"] + tolerance
        decrease = gain * nodes[index]["weight"] / nodes[0]["weight"]
        if rules.min_impurity_decrease and decrease < rules.min_impurity_decrease:
            return MIN_IMPURITY_DECREASE
        return GO_ON

    known_pure = divides = allowed = eligible = False
    for feature in range(len(scores)):
        known_pure |= scores[feature]["known_pure"]
        divides |= scores[feature]["divides"]
        allowed |= scores[feature]["allowed"]
        eligible |= scores[feature]["eligible"]
    if eligible:
        return NO_GAIN
    if allowed:
        return NO_AVERAGE
    if divides:
        return RULED_OUT if rules.j48_min_rows else MIN_SAMPLES_LEAF
    if known_pure:
        return KNOWN_PURE
    return NO_COLUMNS if _all_used(build, index) else IDENTICAL


@inlined
def _all_used(build: BuildState, index: int) -> bool:
    """Whether every column has been split by value or by fuzzy sets on the way here."""
    nodes = build.tree.nodes
    if nodes[index]["depth"] != len(build.table.values):
        return False
    above = nodes[index]["parent"]
    while above != NONE:
        kind = build.tree.splits[nodes[above]["split"]]["kind"]
        if kind != EACH_VALUE and kind != SOME_VALUES and kind != FUZZY:
            return False
        above = nodes[above]["parent"]
    return True
