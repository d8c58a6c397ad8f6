"""An algorithm as plain numbers, for compiled code. A limit of 0 is no limit."""

from typing import NamedTuple

from dtree_core.data.dataset import Dataset
from dtree_core.trees.algorithm import Algorithm, Categories, Order
from dtree_core.trees.conventions import MissingRule, Placement

ROW_SLACK = 1e-9  # fractions of rows that make a whole number of rows may sum to a little less
NO_DEPTH_LIMIT = 2**31
PLACEMENTS = tuple(Placement)


class SearchRules(NamedTuple):
    """Each field is explained under the same name in `Algorithm`, `Convention` or `Limits`."""

    formula: int
    ratio: bool
    chi_square: bool
    average_gain: bool
    n_classes: int  # 0 for regression
    n_offered: int  # the features that a node is offered at a time
    by_level: bool
    quantiles: int
    subsets: bool
    one_vs_rest: bool
    one_hot: bool
    all_subsets: int

    missing_to_a_side: bool
    surrogates: bool
    placement: int
    min_step: float
    tolerance: float
    needs_gain: bool
    needs_a_whole_row: bool
    needs_mixed_known_rows: bool
    pure_within: float
    j48_min_rows: bool
    mdl: bool
    missing_is_a_branch: bool
    average_slack: float

    max_depth: int
    min_samples_split: float
    min_samples_leaf: float
    max_leaf_nodes: int
    min_gain: float
    min_impurity_decrease: float
    significance: float
    purity: float
    cp: float


def search_rules(algorithm: Algorithm, data: Dataset) -> SearchRules:
    convention, limits, categories = algorithm.convention, algorithm.limits, algorithm.categories
    n_classes, n_features = len(data.classes), len(data.features) + (algorithm.splits == "oblique")
    bag = algorithm.bag
    max_depth = NO_DEPTH_LIMIT if limits.max_depth is None else limits.max_depth
    return SearchRules(
        formula=algorithm.criterion.impurity.formula,
        ratio=algorithm.criterion.ratio,
        chi_square=algorithm.criterion.chi_square,
        average_gain=algorithm.average_gain and algorithm.criterion.ratio,
        n_classes=n_classes,
        n_offered=bag.offered(n_features, n_classes > 0) if bag else n_features,
        by_level=algorithm.order is Order.LEVEL,
        quantiles=min(algorithm.quantiles or 0, 2**62),
        subsets=categories is Categories.SUBSETS,
        one_vs_rest=categories in (Categories.ONE_VS_REST, Categories.ONE_HOT),
        one_hot=categories is Categories.ONE_HOT,
        all_subsets=(
            convention.all_subsets if n_classes > 2 else convention.all_subsets_if_order_is_exact
        ),
        missing_to_a_side=convention.missing is MissingRule.SIDE,
        surrogates=convention.missing is MissingRule.SURROGATES,
        placement=PLACEMENTS.index(convention.placement),
        min_step=convention.min_step,
        tolerance=convention.tolerance,
        needs_gain=convention.needs_gain,
        needs_a_whole_row=convention.needs_a_whole_row,
        needs_mixed_known_rows=convention.needs_mixed_known_rows,
        pure_within=convention.pure_within,
        j48_min_rows=convention.j48_min_rows,
        mdl=convention.mdl,
        missing_is_a_branch=convention.missing_is_a_branch,
        average_slack=convention.average_slack,
        max_depth=min(max_depth, NO_DEPTH_LIMIT),
        min_samples_split=float(limits.min_samples_split or 0),
        min_samples_leaf=float(limits.min_samples_leaf or 0),
        max_leaf_nodes=min(limits.max_leaf_nodes or 0, 2**62),
        min_gain=float(limits.min_gain or 0),
        min_impurity_decrease=float(limits.min_impurity_decrease or 0),
        significance=float(limits.significance or 0),
        purity=float(limits.purity or 0),
        cp=float(limits.cp or 0),
    )
