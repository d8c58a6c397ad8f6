"""A graph for Graphviz, as DOT text or laid out."""

import threading
from dataclasses import dataclass, field

import pygraphviz

Attributes = dict[str, str]
_one_at_a_time = threading.Lock()  # Graphviz keeps global state, and each visitor has a thread


@dataclass
class Graph:
    graph_attr: Attributes
    node_attr: Attributes
    edge_attr: Attributes = field(default_factory=dict)
    nodes: dict[int, Attributes] = field(default_factory=dict)
    edges: dict[tuple[int, int], Attributes] = field(default_factory=dict)

    def source(self) -> str:
        import graphviz  # slow to import, and no screen needs it

        dot = graphviz.Digraph(
            graph_attr=self.graph_attr, node_attr=self.node_attr, edge_attr=self.edge_attr
        )
        for node, attributes in self.nodes.items():
            dot.node(str(node), **attributes)
        for (tail, head), attributes in self.edges.items():
            dot.edge(str(tail), str(head), **attributes)
        return str(dot.source)

    def laid_out(self) -> bytes:
        """Its positions by `dot`, in Graphviz's plain format."""
        with _one_at_a_time:
            # pygraphviz would write DOT text to a temporary file.
            graph = pygraphviz.AGraph(directed=True, strict=False, **self.graph_attr)
            graph.node_attr.update(self.node_attr)
            graph.edge_attr.update(self.edge_attr)
            for node, attributes in self.nodes.items():
                graph.add_node(node, **attributes)
            for (tail, head), attributes in self.edges.items():
                graph.add_edge(tail, head, **attributes)
            try:
                return bytes(graph.draw(format="plain", prog="dot"))
            finally:
                graph.close()
