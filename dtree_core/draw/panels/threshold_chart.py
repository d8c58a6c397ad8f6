"""A numeric column at a node: its sorted values, above the curve of score against threshold."""

from collections.abc import Callable

import numpy as np

from dtree_core.data.dataset import Floats, Ints
from dtree_core.draw.style import COLOURS, Palette, render, shorten, width
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.scores import ScoreFormatter
from dtree_core.trees.rows import split_values
from dtree_core.trees.scoreboard import Candidate
from dtree_core.trees.splits import ByThreshold

WIDTH, HEIGHT = 590, 172
LEFT, RIGHT = 112, 572
STRIP = (9.0, 69.0)  # the dots' top and bottom
TOP, BOTTOM = 86, 150  # the curve's
MAX_LANES = 4  # with more classes, their dots share one lane
GRAIN = 4  # pixels: closer dots are drawn as one, so a frame does not grow with the table


def scale(values: Floats, start: float, end: float) -> Callable[[Floats], Floats]:
    """A function that maps the values' range onto pixels from `start` to `end`."""
    low, high = values.min() / 2, values.max() / 2  # halves cannot overflow
    if low == high:
        return lambda x: 0 * x + (start + end) / 2
    return lambda x: start + (x / 2 - low) / (high - low) * (end - start)


def path(xs: Floats, ys: Floats, dots: bool = True) -> str:
    """SVG path data: a dot at each point, or a line through them."""
    points = [f"{x:.0f} {y:.0f}" for x, y in zip(xs.tolist(), ys.tolist(), strict=True)]
    return "".join(f"M{point}h0" for point in points) if dots else "M" + "L".join(points)


def first_in_cell(*coordinates: Floats) -> Ints:
    """The first of the points in each cell of GRAIN pixels."""
    cell = sum((values // GRAIN) * 1000.0**i for i, values in enumerate(coordinates))
    return np.unique(cell, return_index=True)[1]


def _class_dots(
    xs: Floats, labels: Floats, lanes: Floats, palette: Palette
) -> list[tuple[str, str]]:
    """Each class in its lane. Equal values pile up, three high."""
    dots = []
    for label in np.unique(labels).astype(int).tolist():
        own = np.sort(xs[labels == label])
        cells = own // GRAIN
        pile = np.arange(len(own)) - np.searchsorted(cells, cells)
        keep = pile < (3 if len(lanes) > 1 else 1)
        lane = lanes[label] if len(lanes) > 1 else np.interp(label % 8, (0, 7), STRIP)
        dots.append(
            (palette.colour(label), path(own[keep], lane + np.array([0, -5, 5])[pile[keep]]))
        )
    return dots


def threshold_chart(
    names: Names, scores: ScoreFormatter, candidate: Candidate, step: int, part: int | None
) -> str:
    split, board, data = candidate.split, scores.board, names.data
    assert isinstance(split, ByThreshold)
    splits = board.alternatives(board.columns.index(split.column))
    values = split_values(split, data.features, board.rows.indices)
    known = ~np.isnan(values)
    values, y = values[known], data.target.values[board.rows.indices[known]]
    to_x = scale(values, LEFT, RIGHT)
    thresholds, _, missing_side = splits.thresholds
    picked = splits.best if part is None else part
    # One curve: where missing values may go either way, that of the side that they take now.
    parts = np.flatnonzero((missing_side == missing_side[picked]) & np.isfinite(thresholds))
    picked = int(parts.searchsorted(picked))
    xs, curve_x = to_x(values), to_x(np.maximum(thresholds[parts], values.min()))
    curve = splits.measures[scores.cut_by][parts]
    curve_y = scale(curve, BOTTOM - 5, TOP)(curve)
    best = int(parts.searchsorted(splits.best)) if splits.best in parts else None

    means = ""
    if data.classes:
        n = len(data.classes) if len(data.classes) <= MAX_LANES else 1
        ys = np.interp(np.arange(n) + 0.5, (0, n), (STRIP[0] - 9, STRIP[1] + 9))
        lanes = [(ys[k], shorten(data.classes[k], 7)) for k in range(n if n > 1 else 0)]
        dots = _class_dots(xs, y, ys, Palette.of(names.data.classes))
    else:
        to_y = scale(y, *STRIP[::-1])
        lanes = [(STRIP[0], names.mean(y.max())), (STRIP[1] - 4, names.mean(y.min()))]
        keep = first_in_cell(xs, to_y(y))
        dots = [(COLOURS[0], path(xs[keep], to_y(y[keep])))]
        left, right = to_y(board.node.mean + candidate.tally[1] / candidate.tally[0])
        cut = round(curve_x[picked])
        means = f"M{LEFT} {left:.0f}H{cut}M{cut} {right:.0f}H{RIGHT}"

    # Where thresholds crowd, the best of each few pixels stands for them.
    merit = np.argsort(curve if scores.lowest_wins else -curve, kind="stable")
    stops = np.unique([*merit[first_in_cell(curve_x[merit])], best or 0, picked])
    threshold = shorten(names.branch(split, 0), 14)
    half = width(threshold, 14) / 2
    cut_x = min(max(curve_x[picked], LEFT - 10 + half), WIDTH - half)
    ends = [(LEFT - 8, values.min(), "start"), (RIGHT + 8, values.max(), "end")]
    levels = names.levels(split)
    ticks = [
        (x, shorten(levels[int(end)], 10) if levels else numbers.rounded(end, 7), anchor)
        for x, end, anchor in ends
    ]
    digits = scores.digits[scores.cut_by]
    return render(
        "threshold_chart.html",
        tr=names.tr,
        **{"width": WIDTH, "height": HEIGHT, "left": LEFT, "right": RIGHT},
        **{"top": TOP, "bottom": BOTTOM, "lanes": lanes, "dots": dots, "means": means},
        dot=9 if len(values) <= 40 else 5,
        measure=names.tr(f"measure.{scores.cut_by}"),
        highest=numbers.fixed(curve.max(), digits),
        lowest=numbers.fixed(curve.min(), digits) if np.ptp(curve_y) else "",
        ticks=[tick for tick in ticks if abs(tick[0] - cut_x) > half + width(tick[1], 13) + 8],
        curve=path(curve_x[stops], curve_y[stops], dots=False),
        points=path(curve_x[stops], curve_y[stops]) if len(splits) <= 60 else "",
        best=None if best is None else (curve_x[best], curve_y[best]),
        cut=(curve_x[picked], curve_y[picked]),
        cut_x=cut_x,
        threshold=threshold,
        step=step,
        stops=[[round(curve_x[stop]), int(parts[stop])] for stop in stops.tolist()],
        lower=f"{step}.{parts[picked - 1]}" if picked else None,
        higher=f"{step}.{parts[picked + 1]}" if picked + 1 < len(parts) else None,
        at_best=part is None,
    )
