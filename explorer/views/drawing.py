"""The tree as a Graphviz graph: conditions on edges, edge width by rows, leaves in the fit's colours."""

import re
import threading
from collections.abc import Mapping
from typing import Any, NamedTuple

import graphviz
import numpy as np
import pygraphviz

from explorer.engine.conditions import Condition, branches, rule_for
from explorer.engine.tree import Tree
from explorer.export.wording import count, edge_text, equation_terms, rule_text, target_text
from explorer.views.markup import escaped, shortened, width
from explorer.views.palette import CARD, FAINT, INK, MUTED, PAPER, Colours, class_colour, text_on

_GRAPHVIZ = threading.Lock()  # its C library keeps global state
_FONT = "Arial"
COLLAPSED = "pruned"


class Outline(NamedTuple):
    """The part of a tree that is drawn."""

    top: int
    opened: Mapping[int, list[int]]  # the children shown under each node that is not folded
    compact: bool = False  # row counts are left to the tooltips

    @property
    def nodes(self) -> list[int]:
        return sorted([self.top, *(child for children in self.opened.values() for child in children)])

    @classmethod
    def whole(cls, tree: Tree) -> "Outline":
        return cls(
            0, {node: tree.children(node) for node in np.flatnonzero(tree.records["children"]).tolist()}
        )


def graph(tree: Tree, outline: Outline, notes: Mapping[int, str] | None = None) -> graphviz.Digraph:
    """The drawing. Node i has the id "n{i}" and the edge into it "e{i}", with the condition "c{i}".

    `notes` add lines to nodes. A split whose note is COLLAPSED is drawn as the leaf that it has become.
    """
    dot = graphviz.Digraph(
        graph_attr={
            "nodesep": "0.12",
            "ranksep": "0.02",
            "splines": "line",
            "bgcolor": PAPER,
            "ordering": "out",
            "pad": "0.08",
        },
        node_attr={"shape": "box", "style": "rounded,filled", "fontname": _FONT, "margin": "0.06,0.035"}
        | {"width": "0.5", "height": "0.2", "color": FAINT, "fillcolor": CARD, "fontcolor": INK},
        edge_attr={"arrowhead": "none", "color": FAINT, "fontname": _FONT, "fontcolor": INK},
    )
    notes = notes or {}
    colours, rows, nodes = Colours(tree), tree.records["rows"], outline.nodes
    leaves = [node for node in nodes if not tree.records["children"][node] or notes.get(node) == COLLAPSED]
    lines = (
        dict(zip(leaves, tree.lines(np.array(leaves, int)), strict=True))
        if tree.method.leaf == "line"
        else {}
    )
    if outline.top:
        above = f"… {count(tree.shape.depth[outline.top], 'level')} above"
        tip = rule_text(rule_for(tree, outline.top), 8)
        _stub(dot, "up", above, tooltip=_tip(tip))
        dot.edge("up", f"n{outline.top}", style="dotted", minlen="3")
    for node in nodes:
        dot.node(
            f"n{node}", id=f"n{node}", **_node(tree, node, outline, colours, lines.get(node), notes.get(node))
        )
    for node, shown in outline.opened.items():
        conditions = dict(zip(tree.children(node), branches(tree, node), strict=True))
        for child in shown:
            text, pen = _edge_label(conditions[child]), 1 + 8 * rows[child] / rows[0]
            label = _box([_line(part, 13) for part in _wrapped(text)])
            tip = _tip(edge_text(conditions[child], 40))
            # The condition is a node of its own, so that it sits on its edge, right above the child.
            dot.node(f"c{child}", label, id=f"c{child}", shape="plain", style="", tooltip=tip)
            dot.edge(f"n{node}:s", f"c{child}:n", id=f"e{child}", penwidth=f"{pen:.1f}", minlen="4")
            dot.edge(f"c{child}", f"n{child}", style="invis", weight="50")
        if hidden := len(conditions) - len(shown):
            _stub(dot, f"m{node}", f"+ {hidden:,} more", tooltip="Show more branches")
            dot.edge(f"n{node}", f"m{node}", style="dotted", minlen="5")
    return dot


def _edge_label(condition: Condition) -> str:
    """As many of the categories as fit, or else just their number."""
    texts = (edge_text(condition, most) for most in (5, 3, 2))
    counted = (
        f"{len(condition.codes):,} categories{' or missing' * (condition.missing and condition.feature.gaps)}"
    )
    return next((text for text in texts if width(text) <= 40 or len(condition.codes) < 2), counted)


def _stub(dot: graphviz.Digraph, name: str, text: str, tooltip: str) -> None:
    dot.node(name, _box([_line(text, 12, MUTED)]), id=name, style="rounded,dashed", tooltip=tooltip)


def _node(
    tree: Tree, node: int, outline: Outline, colours: Colours, line: Any, note: str | None
) -> dict[str, str]:
    record, style, ink, soft = tree.records[node], dict[str, str](), INK, MUTED
    if record["children"] and note != COLLAPSED:
        heads = [tree.schema.features[record["feature"]].name]
    else:
        fill = colours.of(record["value"])
        style = {"fillcolor": fill, "color": fill}
        ink = soft = text_on(fill)
        heads = [target_text(tree, record["value"])] if line is None else equation_terms(tree, node, line)
    rows = count(record["rows"], "row")
    tip = f"{' '.join(heads)}: {rows}"
    if len(heads) > 4:
        heads = [*heads[:3], f"+ {len(heads) - 3} more terms"]
    if line is not None and len(" ".join(heads)) <= 18 and outline.compact:
        heads = [" ".join(heads)]
    parts = _wrapped(heads[0]) if line is None else [shortened(term, 22) for term in heads]
    lines = [_line(part, 14 if line is None else 12, ink, bold=True) for part in parts]
    lines += [] if outline.compact else [_line(rows, 12, soft)]
    if tree.schema.classes and record["error"]:
        lines.append(_shares(tree.class_counts[node]))
    if note:
        lines += [_line(part, 12, ink) for part in note.split("\n")]
    if record["children"] and node not in outline.opened:
        below = np.count_nonzero(tree.records["children"][node : tree.shape.end[node]] == 0)
        lines.append(_line(f"+ {below:,} leaves", 12, ink))
        style |= {"style": "rounded,filled,bold", "color": MUTED, "class": "folded"}
    return {"label": _box(lines), "tooltip": _tip(tip)} | style


def _wrapped(text: str, most: int = 18) -> list[str]:
    """A label on up to three lines, broken after a space or underscore, or between Chinese characters."""
    lines = [""]
    for word in re.findall(
        r"[≤>] \S+|[\u2e80-\uffef]|[^\s_\u2e80-\uffef]+[\s_]*|[\s_]+", shortened(text, 3 * most - 10)
    ):
        if lines[-1] and width((lines[-1] + word).rstrip()) > most:
            lines.append("")
        lines[-1] += word
    return lines


def _line(text: str, size: int, colour: str = INK, bold: bool = False) -> str:
    """A row wide enough for the text in any font, since the viewer's may not be the one Graphviz measured."""
    body = _literal(text.strip() or " ")
    body = f"<B>{body}</B>" if bold else body
    room = round(size * 0.52 * width(text.strip())) + 6
    return f'<TR><TD WIDTH="{room}"><FONT POINT-SIZE="{size}" COLOR="{colour}">{body}</FONT></TD></TR>'


def _literal(text: str) -> str:
    """Graphviz reads backslashes even in HTML-like labels, and its lexer trips on a closing bracket."""
    return escaped(text.replace("\\", "\\\\")).replace("]", "&#93;")


def _tip(text: str) -> str:
    return graphviz.nohtml(escaped(shortened(text, 400)).replace("\\", "&#92;&#92;"))


def _shares(counts: Any) -> str:
    """A small bar of the class mix."""
    sizes = np.diff(np.round(44 * counts.cumsum() / counts.sum()).astype(int), prepend=0)
    cells = "".join(
        f'<TD WIDTH="{size}" HEIGHT="6" FIXEDSIZE="TRUE" BGCOLOR="{class_colour(code)}"></TD>'
        for code, size in enumerate(sizes)
        if size
    )
    frame = f'BORDER="1" COLOR="{PAPER}" CELLBORDER="0" CELLSPACING="0" CELLPADDING="0"'
    frame += ' FIXEDSIZE="TRUE" WIDTH="46" HEIGHT="8"'
    return f"<TR><TD HEIGHT='12' VALIGN='TOP'><TABLE {frame}><TR>{cells}</TR></TABLE></TD></TR>"


def _box(rows: list[str]) -> str:
    return f'<<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0">{"".join(rows)}</TABLE>>'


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
