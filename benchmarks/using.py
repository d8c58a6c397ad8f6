"""Drawing, predicting and SHAP, each beside its peer. See docs/speed.md."""

import shutil
import warnings

import numpy as np
import pandas as pd
import pygraphviz
import shap
from sklearn.tree import DecisionTreeClassifier, export_graphviz

from benchmarks._tables import table
from benchmarks._timing import one_thread, report, seconds
from dtree_core import fit


def parts(rows: int) -> tuple[pd.DataFrame, pd.Series]:
    whole = table(rows)
    return whole.iloc[:, :-1], whole.y.cat.codes.astype(int)


def drawing() -> None:
    x, y = parts(10_000)
    whole = x.assign(y=y)

    def grown() -> DecisionTreeClassifier:
        return DecisionTreeClassifier(max_depth=5).fit(x, y)

    def graphviz() -> object:
        dot = export_graphviz(grown(), feature_names=list(x), filled=True)
        return pygraphviz.AGraph(string=dot).draw(format="svg", prog="dot")

    def viz() -> object:
        import dtreeviz

        model = dtreeviz.model(grown(), x, y, feature_names=list(x), class_names=["0", "1"])
        return model.view(fontname="DejaVu Sans").svg()

    ours = seconds(lambda: fit(whole, max_depth=5).export("svg"))
    report("Table to SVG, beside export_graphviz", ours, seconds(graphviz), 2)
    if shutil.which("dot"):
        report("Table to SVG, beside dtreeviz", ours, seconds(viz, 1), 10)
    else:
        print("Table to SVG, beside dtreeviz: not run, as dtreeviz needs Graphviz's dot on PATH")


def predicting() -> None:
    x, y = parts(1_100_000)
    x, y, new = x[:100_000], y[:100_000], x[100_000:].copy()
    ours, theirs = fit(x.assign(y=y), max_depth=10), DecisionTreeClassifier(max_depth=10).fit(x, y)
    times = [seconds(lambda model=model: model.predict(new)) for model in (ours, theirs)]
    report("Predicting 1,000,000 rows", *times, 1)

    rows = new[:1000]
    times = seconds(lambda: ours.shap(rows)), seconds(lambda: shap.TreeExplainer(theirs)(rows))
    report("SHAP for 1,000 rows", *times, 2)
    assert np.allclose(ours.shap(rows)[0].sum(1) + ours.shap(rows)[1], ours.predict_proba(rows))


if __name__ == "__main__":
    print("Ours, theirs, and how many times as fast. One thread; the least of three runs.")
    with one_thread(), warnings.catch_warnings(action="ignore"):
        drawing()
        predicting()
