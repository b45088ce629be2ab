"""The tree as a Graphviz graph: conditions on edges, edge width by rows, leaves in the fit's colours."""

import re
import threading
from collections.abc import Mapping
from itertools import zip_longest
from typing import NamedTuple

import graphviz
import numpy as np
import pygraphviz

from explorer.engine.tree import Tree
from explorer.views.boxes import Box, Boxes, Style
from explorer.views.palette import CARD, FAINT, INK, PAPER

_GRAPHVIZ = threading.Lock()  # its C library keeps global state
_GAP, _DROP, _PAD = 9, 40, 12  # in points: between neighbours, along a level's edges, and round the picture
Contour = list[tuple[float, float]]  # where each rank of a subtree starts and ends, from its top's middle


class Outline(NamedTuple):
    """The part of a tree that is drawn."""

    top: int
    opened: Mapping[int, list[int]]  # the children shown under each node that is not folded
    style: Style = Style()

    @property
    def nodes(self) -> list[int]:
        return sorted([self.top, *(child for children in self.opened.values() for child in children)])

    @classmethod
    def whole(cls, tree: Tree) -> "Outline":
        splits = np.flatnonzero(tree.records["children"]).tolist()
        return cls(0, {node: tree.children(node) for node in splits})


def graph(tree: Tree, outline: Outline, boxes: Boxes | None = None) -> graphviz.Digraph:
    """The drawing. Node i has the id "n{i}" and the edge into it "e{i}", with the condition "c{i}"."""
    dot, boxes, rows = _blank(), boxes or Boxes(tree, outline.style), tree.records["rows"]

    def add(name: str, box: Box) -> None:
        dot.node(name, id=name, **box.attributes)

    if outline.top:
        add("up", boxes.above(outline.top))
        dot.edge("up", f"n{outline.top}", style="dotted", minlen="3")
    for node in outline.nodes:
        add(f"n{node}", boxes.node(node, node in outline.opened))
    for node, shown in outline.opened.items():
        # A condition is a node of its own, so that it sits on its edge, right above the child.
        for child, condition in zip(shown, boxes.conditions(node, shown), strict=True):
            add(f"c{child}", condition)
            pen = 1 + 8 * rows[child] / rows[0]
            dot.edge(f"n{node}:s", f"c{child}:n", id=f"e{child}", penwidth=f"{pen:.1f}", minlen="4")
            dot.edge(f"c{child}", f"n{child}", style="invis", weight="50")
        if hidden := tree.records["children"][node] - len(shown):
            add(f"m{node}", boxes.more(hidden))
            dot.edge(f"n{node}", f"m{node}", style="dotted", minlen="5")
    return dot


def _blank() -> graphviz.Digraph:
    spacing = {"nodesep": "0.12", "ranksep": "0.02", "pad": "0.08"}
    box = {"shape": "box", "style": "rounded,filled", "margin": "0.06,0.035", "width": "0.5", "height": "0.2"}
    pen = {"color": FAINT, "fontname": "Arial", "fontcolor": INK}
    return graphviz.Digraph(
        graph_attr=spacing | {"splines": "line", "bgcolor": PAPER, "ordering": "out"},
        node_attr=box | pen | {"fillcolor": CARD},
        edge_attr=pen | {"arrowhead": "none"},
    )


def extent(boxes: Boxes, outline: Outline) -> tuple[float, float]:
    """About the width and height that Graphviz will give the drawing, at a small part of a layout's cost.

    Subtrees are pushed together until they touch, and each parent stands midway over its children.
    """
    tree, contours, heights = boxes.tree, dict[int, Contour](), dict[int, float]()

    def placed(box: Box, rank: int) -> Contour:
        heights[rank] = max(heights.get(rank, 0), box.height)
        return [(-box.width / 2, box.width / 2)]

    for node in reversed(outline.nodes):
        rank, shown = 2 * int(tree.shape.depth[node]), outline.opened.get(node)
        contours[node] = placed(boxes.node(node, bool(shown)), rank)
        if shown:
            labelled = zip(shown, boxes.conditions(node, shown), strict=True)
            below = [placed(condition, rank + 1) + contours[child] for child, condition in labelled]
            if hidden := tree.records["children"][node] - len(shown):
                below.append([(0, 0), *placed(boxes.more(hidden), rank + 2)])
            contours[node] += _abreast(below)
    starts, ends = zip(*contours[outline.top], strict=True)
    height = sum(heights.values()) + _DROP * (len(heights) // 2 + 1.4 * bool(outline.top))
    return max(ends) - min(starts) + _PAD, height + _PAD


def _abreast(contours: list[Contour]) -> Contour:
    """Subtrees side by side, as one contour about the middle of the first and the last."""
    joined, shift = contours[0], 0.0
    for contour in contours[1:]:
        shift = _GAP + max(left[1] - right[0] for left, right in zip(joined, contour, strict=False))
        moved = [(start + shift, end + shift) for start, end in contour]
        joined = [((left or right)[0], (right or left)[1]) for left, right in zip_longest(joined, moved)]
    return [(start - shift / 2, end - shift / 2) for start, end in joined]


def render(dot: graphviz.Digraph, format: str) -> bytes:
    """Lay the graph out as "svg", "png" or "pdf", with the Graphviz inside pygraphviz."""
    with _GRAPHVIZ:
        laid_out = pygraphviz.AGraph(string=dot.source)
        sharp = "-Gdpi=192 -Gsize=60,60" if format == "png" else ""
        try:
            return bytes(laid_out.draw(format=format, prog="dot", args=sharp))
        finally:
            laid_out.close()


def svg(dot: graphviz.Digraph) -> str:
    """The bare <svg> element, with no background, for the canvas."""
    text = render(dot, "svg").decode()
    text = re.sub(r"<!--.*?-->|<title>.*?</title>|\n", "", text[text.index("<svg") :])
    return re.sub(r"<polygon[^>]*/>", "", text, count=1)
