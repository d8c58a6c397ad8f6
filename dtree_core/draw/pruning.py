"""A pruning path: its scores as a Plotly chart, and its tree with the cut branches greyed."""

from uuid import uuid4

import plotly.graph_objects as go

from dtree_core.analysis.holdout import ScoredPath
from dtree_core.draw.folding import Folding, View
from dtree_core.draw.frames import Json, shell
from dtree_core.draw.scene import Scene, Times
from dtree_core.draw.style import ACCENT, GREY
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.words import Words
from dtree_core.trees.tree import Node


def alpha_labels(path: ScoredPath) -> list[str]:
    """For each stage, a short α that gives it: rounded up, and below the next stage's."""
    alphas = [stage.alpha for stage in path.stages]
    return ["0"] + [
        numbers.at_least(alpha, below)
        for alpha, below in zip(alphas[1:], [*alphas[2:], float("inf")], strict=False)
    ]


def path_chart(path: ScoredPath, alphas: list[str], stage: int, words: Words) -> go.Figure:
    """One point for each tree of the path, so that the tiny α's of a large tree do not crowd."""
    classes, xs = path.held.classes, list(range(len(path.stages)))
    leaves = [stage.leaves for stage in path.stages]
    shown = ".1%" if classes else ".4g"
    figure = go.Figure()
    for key, rows, ys, colour, dash in (
        ("training", path.tree.data, path.training, GREY, "dash"),
        ("validation", path.held, path.validation, ACCENT, "solid"),
    ):
        figure.add_scatter(
            x=xs,
            y=ys,
            name=words(f"prune.{key}_rows", n=len(rows)),
            mode="lines+markers" if len(xs) <= 60 else "lines",
            line={"color": colour, "width": 3, "dash": dash},
            marker={"size": 8},
            customdata=list(zip(alphas, leaves, strict=True)),
            hovertemplate=words("prune.hover", alpha="%{customdata[0]}", n="%{customdata[1]}")
            + f"<br>%{{y:{shown}}}",
        )
    figure.add_scatter(
        x=[path.best],
        y=[path.validation[path.best]],
        name=words("prune.best"),
        mode="markers",
        marker={"symbol": "circle-open", "size": 18, "color": ACCENT, "line": {"width": 2}},
        hoverinfo="skip",
    )
    figure.add_vline(stage, line={"color": ACCENT, "width": 2, "dash": "dot"})
    ticks = sorted({round(i * xs[-1] / 5) for i in range(6)})
    font = {"size": 14}
    return figure.update_layout(
        margin={"l": 0, "r": 24, "t": 0, "b": 0},
        legend={"orientation": "h", "y": 1.02, "yanchor": "bottom", "font": font},
        dragmode=False,
        xaxis={
            "title": {"text": words("prune.x_axis"), "font": font},
            "tickvals": ticks,
            "ticktext": [f"{alphas[i]}<br>{words('prune.leaves', n=leaves[i])}" for i in ticks],
            "tickfont": {"size": 13},
            "tickangle": 0,
            "zeroline": False,
        },
        yaxis={
            "title": {"text": words("prune.accuracy" if classes else "prune.rmse"), "font": font},
            "tickformat": ".1~%" if classes else None,
            "tickfont": font,
        },
    )


class PathFrames:
    """The path's tree for the player, with a stage as its step."""

    def __init__(self, path: ScoredPath, words: Words) -> None:
        self.id, self._path, root = uuid4().hex, path, path.tree.root
        cut = {node: i for i, stage in enumerate(path.stages) for node in stage.cuts}
        gone: dict[Node, int] = {}
        for node in root.walk():
            if ends := [times[node] for times in (cut, gone) if node in times]:
                gone |= dict.fromkeys(node.children, min(ends))
        self._scene = Scene(
            Names(path.tree, words),
            Folding(root),
            View(root),
            lambda node: Times(cut=cut.get(node), gone=gone.get(node)),
        )
        self._static = {"shell": shell(path.tree, words), "scenes": {"0": self._scene.json}}

    def window(self, stage: int) -> Json:
        """The stage's frame. It looks at the latest cut that is drawn, or else at the top."""
        node = next(iter(self._path.stages[stage].cuts[-1:]), self._path.tree.root)
        node = next(n for n in reversed(node.path()) if n in self._scene.boxes)
        focus = self._scene.around(node)
        frame = {"step": stage, "node": node.id, "scene": "0", "focus": focus, "slots": {}}
        return self._static | {"id": self.id, "frames": {str(stage): frame}, "show": str(stage)}
