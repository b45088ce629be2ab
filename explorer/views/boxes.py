"""The boxes of a tree's drawing: what each says, as a Graphviz label, and about how large it will be."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import graphviz
import numpy as np

from explorer.engine.compiled import Floats
from explorer.engine.conditions import Condition, branches, rule_for
from explorer.engine.tallies import leaves_under
from explorer.engine.tree import Tree
from explorer.export.wording import count, edge_text, equation_terms, rule_text, target_text
from explorer.views.labels import TERSE, edge_labels, feature_name, terse_name, wrapped
from explorer.views.markup import escaped, is_wide, shortened, width
from explorer.views.palette import INK, MUTED, PAPER, Colours, class_colour, text_on

COLLAPSED = "pruned"
_LINE = 18  # a label's width, in Latin letters
_MARGINS = 9, 5  # that Graphviz adds to a framed box's width and height


class Style(NamedTuple):
    """What is left to the tooltips, to save room."""

    compact: bool = False  # the row counts
    terse: bool = False  # most of a long name


class Line(NamedTuple):
    html: str
    width: float
    height: float


class Box(NamedTuple):
    attributes: dict[str, str]
    width: float  # in points
    height: float


class Boxes:
    """Makes each box of one tree once.

    `note(node)` adds lines to a split. One whose note is COLLAPSED is drawn as the leaf that it has become.
    """

    def __init__(self, tree: Tree, style: Style, note: Callable[[int], str] | None = None) -> None:
        self.tree, self.style, self.note = tree, style, note
        self._nodes = dict[tuple[int, bool], Box]()
        self._branches = dict[int, dict[int, Condition]]()
        self._conditions = dict[tuple[int, ...], list[Box]]()

    @cached_property
    def _colours(self) -> Colours:
        return Colours(self.tree)

    def node(self, node: int, opened: bool) -> Box:
        if (node, opened) not in self._nodes:
            self._nodes[node, opened] = self._node(node, opened)
        return self._nodes[node, opened]

    def conditions(self, node: int, shown: Sequence[int]) -> list[Box]:
        """The labels on the edges to some of a node's children."""
        if node not in self._branches:
            self._branches[node] = dict(zip(self.tree.children(node), branches(self.tree, node), strict=True))
        if (key := tuple(shown)) not in self._conditions:
            self._conditions[key] = self._edge_boxes([self._branches[node][child] for child in shown])
        return self._conditions[key]

    def more(self, hidden: int) -> Box:
        return _box([_line(f"+ {hidden:,} more", 12, MUTED)], "Show more branches", style="rounded,dashed")

    def above(self, top: int) -> Box:
        text = f"… {count(self.tree.shape.depth[top], 'level')} above"
        return _box([_line(text, 12, MUTED)], rule_text(rule_for(self.tree, top), 8), style="rounded,dashed")

    def _edge_boxes(self, conditions: list[Condition]) -> list[Box]:
        terse, boxes, texts = self.style.terse, [], edge_labels(conditions, 40)
        if terse and any(map(is_wide, texts)):
            texts = edge_labels(conditions, 26)
        for condition, text in zip(conditions, texts, strict=True):
            narrow = terse and (is_wide(text) or width(text) <= 26)
            lines = [_line(part, 13) for part in wrapped(text, TERSE + 2 if narrow else _LINE)]
            boxes.append(_box(lines, edge_text(condition, 40), shape="plain", style=""))
        return boxes

    def _node(self, node: int, opened: bool) -> Box:
        tree, record = self.tree, self.tree.records[node]
        note = self.note(node) if self.note and record["children"] else ""
        if record["children"] and note != COLLAPSED:
            look, ink, soft = dict[str, str](), INK, MUTED
            title, lines = self._split_head(record["feature"])
        else:
            fill = self._colours.of(record["value"])
            look, ink, soft = {"fillcolor": fill, "color": fill}, text_on(fill), text_on(fill)
            title, lines = self._leaf_head(node, ink)
        rows = count(record["rows"], "row")
        if not self.style.compact:
            lines.append(_line(rows, 12, soft))
        if tree.schema.classes and record["error"]:
            lines.append(_class_mix(tree.class_counts[node]))
        lines += [_line(part, 13, ink) for part in note.splitlines()]
        if record["children"] and not opened:
            lines.append(_line(f"+ {leaves_under(tree, node):,} leaves", 12, ink))
            look |= {"style": "rounded,filled,bold", "color": MUTED, "class": "folded"}
        return _box(lines, f"{title}: {rows}", **look)

    def _split_head(self, j: int) -> tuple[str, list[Line]]:
        """The feature's name, and the lines that show it."""
        schema = self.tree.schema
        short = terse_name(schema, j) if self.style.terse else feature_name(schema, j, 44)
        return schema.features[j].name, self._heading(short, INK)

    def _leaf_head(self, node: int, ink: str) -> tuple[str, list[Line]]:
        """The prediction, and the lines that show it."""
        tree = self.tree
        if tree.method.leaf != "line":
            text = target_text(tree, tree.records["value"][node])
            return text, self._heading(shortened(text, 44), ink)
        terms = equation_terms(tree, node, tree.lines(np.array([node]))[0])
        equation = " ".join(terms)
        if self.style.compact and width(equation) <= _LINE:
            terms = [equation]
        elif len(terms) > 4:
            terms = [*terms[:3], f"+ {len(terms) - 3} more terms"]
        return equation, [_line(shortened(term, 22), 12, ink, bold=True) for term in terms]

    def _heading(self, text: str, ink: str) -> list[Line]:
        most = TERSE + 1 if self.style.terse and is_wide(text) else _LINE
        return [_line(part, 14, ink, bold=True) for part in wrapped(text, most)]


def _line(text: str, size: int, colour: str = INK, bold: bool = False) -> Line:
    """A row wide enough for the text in any font, since the viewer's may not be the one Graphviz measured."""
    text = text.strip()
    body, room = _literal(text or " "), round(size * 0.52 * width(text)) + 6
    body = f'<FONT POINT-SIZE="{size}" COLOR="{colour}">{f"<B>{body}</B>" if bold else body}</FONT>'
    return Line(f'<TR><TD WIDTH="{room}">{body}</TD></TR>', room, size * (1.45 if is_wide(text) else 1.13))


def _literal(text: str) -> str:
    """Graphviz reads backslashes even in HTML-like labels, and its lexer trips on a closing bracket."""
    return escaped(text.replace("\\", "\\\\")).replace("]", "&#93;")


def _class_mix(counts: Floats) -> Line:
    sizes = np.diff(np.round(44 * counts.cumsum() / counts.sum()).astype(int), prepend=0)
    cells = "".join(
        f'<TD WIDTH="{size}" HEIGHT="6" FIXEDSIZE="TRUE" BGCOLOR="{class_colour(code)}"></TD>'
        for code, size in enumerate(sizes)
        if size
    )
    frame = (
        f'BORDER="1" COLOR="{PAPER}" CELLBORDER="0" CELLSPACING="0" CELLPADDING="0" '
        'FIXEDSIZE="TRUE" WIDTH="46" HEIGHT="8"'
    )
    return Line(f'<TR><TD HEIGHT="12" VALIGN="TOP"><TABLE {frame}><TR>{cells}</TR></TABLE></TD></TR>', 46, 12)


def _box(lines: list[Line], tooltip: str, **look: str) -> Box:
    rows = "".join(line.html for line in lines)
    label = f'<<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0">{rows}</TABLE>>'
    tip = graphviz.nohtml(escaped(shortened(tooltip, 400)).replace("\\", "&#92;&#92;"))
    across, up = (0, 0) if look.get("shape") == "plain" else _MARGINS
    size = across + max(line.width for line in lines), up + sum(line.height for line in lines)
    return Box({"label": label, "tooltip": tip} | look, *size)
