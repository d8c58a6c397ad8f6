"""The usual way to step in Streamlit: rerun the page, with a Graphviz chart and a Plotly chart.

The tree is grown once and cached, so that a step pays only for drawing.
"""

import sys

import graphviz
import plotly.graph_objects as go
import streamlit as st

from dtree_core import fit, steps


@st.cache_resource
def lesson(table: str) -> tuple[list, list[dict]]:
    tree = fit(table, algorithm="id3").tree
    return list(tree.root.walk()), [step.to_dict() for step in steps(table, algorithm="id3")]


def move(by: int) -> None:
    stops = range(len(records))
    if st.query_params["by"] == "node":
        stops = sorted(node.last_step for node in nodes)
    st.session_state["step"] = stops[stops.index(st.session_state["step"]) + by]


nodes, records = lesson(sys.argv[1])
step = st.session_state.setdefault("step", int(st.query_params["step"]))
current = records[step]["node"]
st.button("Back", shortcut="Left", on_click=move, args=[-1])
st.button("Next", shortcut="Right", on_click=move, args=[1])

dot = graphviz.Digraph(graph_attr={"label": f"step {step}."}, node_attr={"shape": "box"})
for node in nodes:
    if not node.parent or node.parent.last_step <= step:
        name = f"x{node.split.column}" if node.split and node.last_step <= step else "leaf"
        label = f"{name}\n{node.tally.astype(int).tolist()}"
        dot.node(str(node.id), label, color="red" if node.id == current else "black")
        if node.parent:
            dot.edge(str(node.parent.id), str(node.id))
scored = [r for r in records[: step + 1] if r["node"] == current and r["kind"] == "candidate"]
bars = go.Bar(x=[r["column"] for r in scored], y=[r["gain"] for r in scored])

left, right = st.columns(2)
left.graphviz_chart(dot)
right.plotly_chart(go.Figure(bars, {"title": f"step {step}."}), key="scores")
