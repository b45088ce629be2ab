"""Which part of a big tree to draw, so that it can be read."""

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary, proxy

import numpy as np

from explorer.engine.tree import Tree
from explorer.views.boxes import Boxes, Style
from explorer.views.drawing import Outline, extent, graph, svg

BRANCHES = 8  # of a multiway split shown at first, and added by each click on "more"
_LEAST_LEVELS, MOST_LEVELS = 2, 12
_MOST_KEPT = 120  # outlines and pictures of one tree
T = TypeVar("T")
_kept: WeakKeyDictionary[Tree, dict[Any, Any]] = WeakKeyDictionary()


class Notes(NamedTuple):
    """More lines for each split. Room is left for `usual`, so the drawing keeps its shape as they change."""

    of: Callable[[int], str]
    usual: str


class Room(NamedTuple):
    """A panel's size in Graphviz's points, at the smallest scale that can be read."""

    width: int
    height: int


TALL, WIDE, HALF, SMALL = Room(640, 650), Room(690, 570), Room(570, 345), Room(620, 270)


def _shown(tree: Tree, node: int, most: int, path: Sequence[int] = ()) -> list[int]:
    """The children with most rows, and the one on the path."""
    children, rows = tree.children(node), tree.records["rows"]
    if len(children) <= most:
        return children
    return sorted(heapq.nlargest(most, children, key=lambda child: (child in path, rows[child])))


def _nearest_leaf(tree: Tree) -> int:
    """Of the leaves nearest to the root, the one with most rows."""
    depths = tree.shape.depth[tree.leaves]
    return int(tree.leaves[np.where(depths == depths.min(), tree.records["rows"][tree.leaves], 0).argmax()])


def _spines(tree: Tree, node: int) -> Iterator[Outline]:
    """Outlines of just the way down to a node and its children, from the fullest to the barest."""
    path = tree.path(node)[-MOST_LEVELS:]
    splits = [step for step in path if tree.records["children"][step]]
    for start in range(max(len(splits) - _LEAST_LEVELS + 1, 1)):
        widest = min(BRANCHES, tree.records["children"][splits[start:]].max(initial=0))
        for branches in range(widest, min(widest, 3) - 1, -1):
            yield Outline(path[start], {step: _shown(tree, step, branches, path) for step in splits[start:]})


def outline(tree: Tree, fits: Callable[[Outline], bool], focus: int = 0) -> Outline:
    """As much as `fits`: the way to `focus`, or else to the nearest leaf; then the splits that gain most."""
    to_leaf = () if focus else _spines(tree, _nearest_leaf(tree))
    spines = list(_spines(tree, focus))
    whole_ways = (spine for spine in to_leaf if not spine.top)
    part = next(filter(fits, chain(whole_ways, spines)), spines[-1])
    waiting = [(-tree.gains[node], node) for node in part.nodes if node not in part.opened]
    heapq.heapify(waiting)
    while waiting:
        node = heapq.heappop(waiting)[1]
        shown = _shown(tree, node, BRANCHES)
        if shown and fits(larger := Outline(part.top, {**part.opened, node: shown})):
            part = larger
            for child in shown:
                heapq.heappush(waiting, (-tree.gains[child], child))
    return part


def _fitted(tree: Tree, room: Room, focus: int, note: str) -> Outline:
    """The whole tree, in the fullest style that has room; or else as much as fits in the barest."""
    usual_height = (tree.depth + 0.5) * (66 + 12 * bool(tree.schema.classes))
    compact = room.height < TALL.height / 1.5 and usual_height > 0.62 * room.height
    styles = [Style(compact), Style(compact, terse=True), Style(compact or bool(note), terse=True)]

    def fits(boxes: Boxes, part: Outline) -> bool:
        width, height = extent(boxes, part)
        shallow = tree.shape.depth[part.nodes].max() <= tree.shape.depth[part.top] + _LEAST_LEVELS
        return width <= room.width and (height <= room.height or shallow)

    for style in dict.fromkeys(styles):
        boxes = _boxes(tree, style, note)
        if tree.n_leaves <= BRANCHES and fits(boxes, whole := Outline.whole(tree)):
            return whole._replace(style=style)
    return outline(tree, partial(fits, boxes), focus)._replace(style=style)


def _refolded(tree: Tree, part: Outline, folds: Mapping[int, int], focus: int) -> Outline:
    """`folds` says how many branches to show at some nodes; 0 folds one."""
    path, opened, waiting = tree.path(focus), dict[int, list[int]](), [part.top]
    while waiting:
        node = waiting.pop()
        if shown := _shown(tree, node, folds[node], path) if node in folds else part.opened.get(node):
            opened[node] = shown
            waiting += shown
    return part._replace(opened=opened)


def _remembered(tree: Tree, key: tuple[Any, ...], make: Callable[[], T]) -> T:
    kept = _kept.setdefault(tree, {})
    if (found := kept.get(key)) is None:
        if len(kept) > _MOST_KEPT:
            kept.clear()
        found = kept[key] = make()
    return found


def _boxes(tree: Tree, style: Style, note: str) -> Boxes:
    """With one note on every split. They hold the tree weakly, or being kept would keep it alive."""
    return _remembered(tree, (style, note), lambda: Boxes(proxy(tree), style, lambda _: note))


def readable(
    tree: Tree, room: Room, focus: int = 0, folds: Mapping[int, int] | None = None, notes: Notes | None = None
) -> tuple[Outline, str]:
    """The most of a tree that fits the room, and its SVG. `folds` are the user's, and need not fit.

    The picture keeps still while `focus` moves among the nodes that it shows anyway.
    """
    usual = notes.usual if notes else ""

    def fitted(around: int) -> Outline:
        return _remembered(tree, (room, around, usual), lambda: _fitted(tree, room, around, usual))

    part, children = fitted(0), tree.records["children"]
    if focus not in (part.opened if children[focus] else part.nodes):
        parent = int(tree.shape.parent[focus])  # a two-way split's outline serves its leaves too
        part = fitted(parent if not children[focus] and children[parent] == 2 else focus)
    if folds:
        part = _refolded(tree, part, folds, focus)
    boxes = Boxes(tree, part.style, notes.of) if notes else _boxes(tree, part.style, "")
    key = tuple(part.nodes), tuple(map(notes.of, part.nodes)) if notes else (), part.style
    return part, _remembered(tree, key, lambda: svg(graph(tree, part, boxes)))


def folded_note(tree: Tree, part: Outline) -> str:
    shown = len(part.nodes)
    return f" {shown:,} of {tree.n_nodes:,} nodes are drawn." if shown < tree.n_nodes else ""


def path_states(tree: Tree, part: Outline, node: int) -> dict[int, str]:
    """Classes for the canvas that light a node and the path to it."""
    shown = set(part.nodes)
    return {step: "path" for step in tree.path(node) if step in shown} | {node: "path current"}
