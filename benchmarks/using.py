"""Drawing, predicting and SHAP, each beside its peer. See docs/speed.md."""

import shutil
import time
import warnings
from collections.abc import Callable

import dtreeviz
import numpy as np
import pandas as pd
import pygraphviz
import shap
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier, export_graphviz
from threadpoolctl import threadpool_limits

from dtree_core import fit


def table(rows: int) -> tuple[pd.DataFrame, pd.Series]:
    x, y = make_classification(rows, 20, n_informative=10, flip_y=0.05, random_state=0)
    return pd.DataFrame(x).add_prefix("x"), pd.Series(y)


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def report(what: str, ours: float, theirs: float, target: float) -> None:
    ratio = theirs / ours
    verdict = "met" if ratio >= target else "MISSED"
    print(f"{what}: {ours:.3f} s, {theirs:.3f} s, {ratio:.2f}x (target {target}x: {verdict})")


def drawing() -> None:
    x, y = table(10_000)
    whole = x.assign(y=y)

    def grown() -> DecisionTreeClassifier:
        return DecisionTreeClassifier(max_depth=5).fit(x, y)

    def graphviz() -> object:
        dot = export_graphviz(grown(), feature_names=list(x), filled=True)
        return pygraphviz.AGraph(string=dot).draw(format="svg", prog="dot")

    def viz() -> object:
        model = dtreeviz.model(grown(), x, y, feature_names=list(x), class_names=["0", "1"])
        return model.view(fontname="DejaVu Sans").svg()

    ours = seconds(lambda: fit(whole, max_depth=5).export("svg"))
    report("Table to SVG, beside export_graphviz", ours, seconds(graphviz), 2)
    if shutil.which("dot"):
        report("Table to SVG, beside dtreeviz", ours, seconds(viz, 1), 10)
    else:
        print("Table to SVG, beside dtreeviz: not run, as dtreeviz needs Graphviz's dot on PATH")


def predicting() -> None:
    x, y = table(1_100_000)
    x, y, new = x[:100_000], y[:100_000], x[100_000:].copy()
    ours, theirs = fit(x.assign(y=y), max_depth=10), DecisionTreeClassifier(max_depth=10).fit(x, y)
    times = [seconds(lambda model=model: model.predict(new)) for model in (ours, theirs)]
    report("Predicting 1,000,000 rows", *times, 0.5)

    rows = new[:1000]
    times = seconds(lambda: ours.shap(rows)), seconds(lambda: shap.TreeExplainer(theirs)(rows))
    report("SHAP for 1,000 rows", *times, 0.2)
    assert np.allclose(ours.shap(rows)[0].sum(1) + ours.shap(rows)[1], ours.predict_proba(rows))


if __name__ == "__main__":
    print("Ours, theirs, and how many times as fast. One thread; the least of three runs.")
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        drawing()
        predicting()
