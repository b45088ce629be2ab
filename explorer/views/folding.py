"""Which part of a big tree to draw, so that it can be read."""

import heapq
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from explorer.engine.tree import Tree
from explorer.views.drawing import Outline, graph, svg

BRANCHES = 8  # of a multiway split shown at first, and added by each click on "more"
_drawn: WeakKeyDictionary[Tree, dict[Any, tuple[Outline, str]]] = WeakKeyDictionary()


class Room(NamedTuple):
    """A panel's size in Graphviz's points, at the smallest scale that can be read."""

    width: int
    height: int


TALL, WIDE, HALF, SMALL = Room(640, 650), Room(690, 570), Room(570, 345), Room(620, 270)


def _shown(tree: Tree, node: int, most: int, path: Mapping[int, int]) -> list[int]:
    """The children with most rows, and the one on the path."""
    children = tree.children(node)
    largest = heapq.nlargest(
        most, children, key=lambda child: (child == path.get(node), tree.records["rows"][child])
    )
    return sorted(largest)


def outline(
    tree: Tree,
    tips: int,
    depth: int,
    focus: int = 0,
    folds: Mapping[int, int] | None = None,
    branches: int = BRANCHES,
) -> Outline:
    """Open the path to `focus`, then the splits that gain most, up to about `tips` ends or `depth` levels.

    `folds` overrules that for some nodes, with how many branches to show; 0 folds one.
    """
    steps = tree.path(focus)[-depth:] if focus else [0]
    path = dict(zip(steps, [*steps[1:], -1], strict=True)) if focus else {}
    top, opened, ends = steps[0], dict[int, list[int]](), 1
    waiting = [(0.0, top)]
    while waiting:
        node = heapq.heappop(waiting)[1]
        shown = _shown(tree, node, branches, path)
        fits = ends + len(shown) - 1 <= tips and tree.shape.depth[node] - tree.shape.depth[top] < depth
        if shown and (fits or node in path or node == top):
            opened[node], ends = shown, ends + len(shown) - 1
            for child in shown:
                heapq.heappush(waiting, (-float("inf") if child in path else -tree.gains[child], child))
    if not folds:
        return Outline(top, opened)
    changed, stack = dict[int, list[int]](), [top]
    while stack:
        node = stack.pop()
        if shown := _shown(tree, node, folds[node], path) if node in folds else opened.get(node, []):
            changed[node] = shown
            stack += shown
    return Outline(top, changed)


def readable(
    tree: Tree,
    room: Room,
    focus: int = 0,
    folds: Mapping[int, int] | None = None,
    notes: Callable[[list[int]], dict[int, str]] | None = None,
) -> tuple[Outline, str]:
    """The most of a tree that fits the room, and its SVG. `notes(nodes)` labels nodes.

    The picture keeps still while `focus` moves among the nodes that it shows anyway.
    """
    drawn = _drawn.setdefault(tree, {})

    def draw(part: Outline) -> tuple[Outline, str]:
        part, labels = part._replace(compact=compact), notes(part.nodes) if notes else {}
        key = tuple(part.nodes), tuple(labels.items()), compact
        if (found := drawn.get(key)) is None:
            if len(drawn) > 40:
                drawn.clear()
            found = drawn[key] = part, svg(graph(tree, part, labels))
        return found

    # A first guess from the usual sizes of nodes, which seldom needs a second layout.
    level = 66 + 12 * bool(tree.schema.classes) + 14 * bool(notes)
    compact = room.height < TALL.height / 1.5 and (tree.depth + 0.5) * level > 0.62 * room.height
    tips, depth = room.width // 56, max(2, int(room.height / (level - 13 * compact) - 0.65))
    branches, reach = BRANCHES, depth
    while True:
        part, picture = draw(outline(tree, tips, depth, branches=branches))
        width, height = map(int, re.findall(r'(?:width|height)="(\d+)', picture[:80]))
        levels = int(tree.shape.depth[part.nodes].max())
        if height > room.height and levels > 2:
            depth = levels - 1
        elif width > room.width and len(part.opened) > 1:
            tips = (len(part.nodes) - len(part.opened)) * room.width // width
        elif width > room.width and branches > 3:
            branches -= 1
        else:
            break
    hidden = focus not in part.nodes or (focus and tree.children(focus) and focus not in part.opened)
    return (
        draw(outline(tree, tips, reach if hidden else depth, focus if hidden else 0, folds, branches))
        if hidden or folds
        else (part, picture)
    )


def folded_note(tree: Tree, part: Outline) -> str:
    return (
        ""
        if len(part.nodes) == tree.n_nodes
        else f" {len(part.nodes):,} of {tree.n_nodes:,} nodes are drawn."
    )


def path_states(tree: Tree, part: Outline, node: int) -> dict[int, str]:
    """Classes for the canvas that light a node and the path to it."""
    shown = set(part.nodes)
    return {step: "path" for step in tree.path(node) if step in shown} | {node: "path current"}
