"""The app's pictures, one call each, for notebooks and scripts."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import graphviz
import plotly.graph_objects as go

from explorer.engine.methods import whole_number
from explorer.engine.tree import Tree
from explorer.errors import InputError
from explorer.views.board import Figure
from explorer.views.drawing import Outline, graph, render
from explorer.views.fit import fit_chart
from explorer.views.folding import MOST_LEVELS, outline
from explorer.views.inspection import Inspection
from explorer.views.markup import for_plotly
from explorer.views.palette import PAPER
from explorer.views.pointer import at_rest
from explorer.views.slicing import Slice, default_features
from explorer.views.stepping import search_chart


@dataclass(frozen=True)
class Drawing:
    """A tree's picture. A notebook shows it as SVG, with no Graphviz program installed."""

    graph: graphviz.Digraph

    def save(self, path: str | Path) -> None:
        """Write a file whose name ends in .svg, .png, .pdf or .dot."""
        format = Path(path).suffix.lower()[1:]
        if format not in ("svg", "png", "pdf", "dot"):
            raise InputError(f"Cannot tell the format of '{path}'. End the name in .svg, .png, .pdf or .dot.")
        Path(path).write_bytes(self.graph.source.encode() if format == "dot" else render(self.graph, format))

    def _repr_svg_(self) -> str:
        return render(self.graph, "svg").decode()


def draw_tree(tree: Tree, leaves: int = 32) -> Drawing:
    """The tree; one with more than `leaves` leaves is folded to about that many."""
    if tree.n_leaves <= whole_number(leaves, "leaves", 1):
        return Drawing(graph(tree, Outline.whole(tree)))

    def fits(part: Outline) -> bool:
        nodes = part.nodes
        return len(nodes) - len(part.opened) <= leaves and tree.shape.depth[nodes].max() <= MOST_LEVELS

    return Drawing(graph(tree, outline(tree, fits)))


def plot_fit(tree: Tree, features: str | Sequence[str] | None = None) -> go.Figure:
    """The fit over the training rows, along one or two features: by default the most important."""
    table, names = tree.grown_on.table, [features] if isinstance(features, str) else features
    chosen = default_features(tree, table) if names is None else [tree.schema.index(name) for name in names]
    if len(chosen) not in (1, 2) or len(set(chosen)) < len(chosen):
        raise InputError("A fit is drawn along one feature, or two different ones. Name just those.")
    return _figure(*fit_chart(tree, Slice(table, chosen)))


def plot_candidates(tree: Tree, node: int = 0, feature: str | None = None) -> go.Figure:
    """A node's rows above the score of each candidate on one feature: by default the best."""
    look = Inspection(tree, node, tree.search(node), None if feature is None else tree.schema.index(feature))
    test = f": {look.test(look.scan.index, look.k)}" if look.k >= 0 else ""
    return _figure(search_chart(look), f"Node {node}{test}")


def _figure(chart: Figure, title: str) -> go.Figure:
    heading = {"text": for_plotly(title, 140), "font": {"size": 13}}
    drawn = go.Figure(at_rest(chart))
    return drawn.update_layout(title=heading, margin_t=40, height=520, paper_bgcolor=PAPER, template="none")
