"""A node's rows under a fuzzy split's sets, or beside an oblique split's line."""

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.draw.panels.threshold_chart import HEIGHT, RIGHT, WIDTH, first_in_cell, path, scale
from dtree_core.draw.style import Palette, render, shorten
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.trees.rows import Rows, memberships, split_values
from dtree_core.trees.splits import ByMembership, ByThreshold, Split

LEFT, TOP, BOTTOM = 130, 10, 132
FEW_DOTS = 40  # more than this are drawn smaller
Label = tuple[float, float, str, str]  # x, y, anchor and text


def split_chart(names: Names, rows: Rows, split: Split) -> str:
    if isinstance(split, ByMembership):
        return _sets(names, rows, split)
    return _line(names, rows, split) if isinstance(split, ByThreshold) and split.line else ""


def _chart(
    names: Names, labels: Floats, xs: Floats, ys: Floats, texts: list[Label], **paths: str
) -> str:
    groups = labels.astype(np.intp) if names.data.classes else np.zeros(len(xs), np.intp)
    dots = []
    for label in np.unique(groups).tolist():
        x, y = xs[groups == label], ys[groups == label]
        keep = first_in_cell(x, y)
        dots.append((Palette.of(names.data.classes).colour(label), path(x[keep], y[keep])))
    size = {"width": WIDTH, "height": HEIGHT, "dot": 9 if len(xs) <= FEW_DOTS else 5}
    return render("split_chart.html", tr=names.tr, dots=dots, texts=texts, paths=paths, **size)


def _sets(names: Names, rows: Rows, split: ByMembership) -> str:
    """Each row stands on every set that it belongs to, as high as its membership."""
    values = split_values(split, names.data.features, rows.indices)
    known = ~np.isnan(values)
    labels, values = names.data.target.values[rows.indices[known]], values[known]
    span = np.r_[values.min(), split.corners, values.max()]
    margin = 0.04 * np.ptp(span)
    ends = np.array([span.min() - margin, span.max() + margin])
    to_x, to_y = scale(ends, LEFT, RIGHT), scale(np.arange(2.0), BOTTOM, TOP + 16)
    corners = np.r_[ends[0], split.corners, ends[1]]
    tops = np.eye(split.n_branches).repeat(2, axis=1)
    member = memberships(split, values)
    which, row = np.nonzero(member)
    middles = to_x(corners.reshape(-1, 2).mean(1))
    texts = [
        (x, TOP + 6.0, "middle measure", names.fuzzy_set(split, i)) for i, x in enumerate(middles)
    ]
    for y, text in ((0, "0"), (0.5, names.tr("fuzzy.membership")), (1, "1")):
        texts.append((LEFT - 14, float(to_y(np.array(y))) + 4, "end", text))
    for i, x in enumerate(dict.fromkeys(split.corners)):
        y = BOTTOM + 17.0 + 15 * (i % 2)  # on two lines, so that close corners do not overlap
        texts.append((float(to_x(np.array(x))), y, "middle", numbers.value(x)))
    curves = "".join(path(to_x(corners), to_y(top), dots=False) for top in tops)
    return _chart(
        names, labels[row], to_x(values[row]), to_y(member[which, row]), texts, curve=curves
    )


def _line(names: Names, rows: Rows, split: ByThreshold) -> str:
    """The column of weight 1 upwards, and the rest of the sum across, so the split is a line."""
    assert split.line
    data, (columns, weights) = names.data, split.line
    total = split_values(split, data.features, rows.indices)
    at, total = rows.indices[~np.isnan(total)], total[~np.isnan(total)]
    up = weights.index(1) if 1 in weights else 0
    upright = data.features[columns[up]]
    y = upright.values[at]
    slope, x, title = 1.0, total - weights[up] * y, names.tr("oblique.others")
    if len(columns) == 2:
        other = data.features[columns[1 - up]]
        slope, x, title = weights[1 - up], other.values[at], other.name
    to_x, to_y = scale(x, LEFT, RIGHT), scale(y, BOTTOM, TOP)
    ends = np.array([x.min(), x.max()])

    def level(sum_: Floats | float, x: Floats) -> Floats:
        return to_y((sum_ - slope * x) / weights[up])

    texts: list[Label] = [
        (LEFT - 14, TOP + 4, "end", numbers.rounded(y.max(), 4)),
        (LEFT - 14, (TOP + BOTTOM) / 2 + 4, "end measure", shorten(upright.name, 8)),
        (LEFT - 14, BOTTOM + 4, "end", numbers.rounded(y.min(), 4)),
        (LEFT, BOTTOM + 24, "start", numbers.rounded(x.min(), 4)),
        ((LEFT + RIGHT) / 2, BOTTOM + 24, "middle measure", shorten(title, 20)),
        (RIGHT, BOTTOM + 24, "end", numbers.rounded(x.max(), 4)),
    ]
    cut = path(to_x(ends), level(split.threshold, ends).clip(-1e5, 1e5), dots=False)
    axis = f"M{LEFT - 8} {TOP - 6}V{BOTTOM + 8}H{RIGHT + 8}"
    return _chart(names, data.target.values[at], to_x(x), to_y(y), texts, cut=cut, axis=axis)
