"""Stepping through the split search."""

from typing import Any, cast

import numpy as np
import streamlit as st

from explorer.engine import Tree
from explorer.engine.candidates import Search
from explorer.engine.cutting import visiting_order
from explorer.engine.edits import Edit, address, split_edit
from explorer.engine.listing import candidate_table
from explorer.engine.nodes import Stop
from explorer.engine.remedy import leaves_needed, remedy
from explorer.export.wording import count
from explorer.tables import to_csv
from explorer.ui import canvas
from explorer.ui.choices import spell_edit
from explorer.ui.scenes import scene
from explorer.ui.visit import Visit
from explorer.ui.workspace import Workspace
from explorer.views.board import Board, button, panel
from explorer.views.inspection import Inspection
from explorer.views.markup import bold, for_markdown
from explorer.views.ranking import candidate_listing
from explorer.views.stepping import step_board

_MOST_LISTED = 100_000


class Walk:
    """The visitor's way through the current tree, or through a member of the forest."""

    def __init__(self, visit: Visit, work: Workspace, editable: bool) -> None:
        self.visit, self.work, self.editable = visit, work, editable and work["member"] is None
        member = None if work["member"] is None else min(work["member"], work["trees"] - 1)
        self.tree = work.tree if member is None else work.forest.trees[member]
        self.key = work.data_key, work.tree_key if member is None else (work.forest_key, member)
        self.order = work.keep(("order", self.key), lambda: visiting_order(self.tree))
        self.step_of = work.keep(("steps", self.key), lambda: np.argsort(self.order))
        self.at = int(self.step_of[work.node_in(self.tree) or 0])
        key, node = visit.scratch.get("revealed", (None, None))
        self.revealed = node if key == self.key else None

    def search(self, node: int) -> Search:
        """The last search is kept, for clicks within a node and for settings that leave its rows alone."""
        tree, settings = self.tree, self.tree.settings
        rows = tree.grown_on, tree.shape.start[node], tree.records["rows"][node]
        same = rows, settings.method, settings.min_leaf, settings.cut
        kept = self.visit.scratch.get("search")  # read once: a preview may replace it from another thread
        if kept is None or kept[0] != same:
            kept = self.visit.scratch["search"] = same, tree.search(node)
        return cast(Search, kept[1])

    def board(self, step: int) -> Board:
        tree, work, node = self.tree, self.work, int(self.order[step])
        feature, pick = work["focus"][1:] if work["focus"] and work["focus"][0] == node else (None, None)
        look = Inspection(
            tree, node, self.search(node), feature, pick, work["guess"] and self.revealed != node
        )
        cure = remedy(tree, node, look.search)
        if tree.stop(node) == Stop.MAX_LEAVES and work["member"] is None and not work["edits"]:
            cure = {"max_leaves": leaves_needed(tree, node, work.varied(max_leaves=None, prune=None).tree)}
        modes = {"working": work["working"], "guessing": work["guess"], "editable": self.editable}
        return _with_banner(step_board(look, self.step_of, cure, **modes), work)


@scene
def split_search(visit: Visit, work: Workspace, editable: bool = True) -> None:
    walk = Walk(visit, work, editable)
    tree, order, search = walk.tree, walk.order, walk.search

    def preview(other: Workspace) -> Board:
        there = Walk(visit, other, editable)
        return there.board(there.at)

    def act(action: str, value: Any, step: int) -> None:
        node = int(order[min(step, len(order) - 1)])
        visit.choose(node=node)
        match action:
            case "feature":
                visit.choose(focus=[node, value, None])
            case "pick":
                visit.choose(focus=[node, *value])
            case "force":
                edit = split_edit(tree, node, search(node).scans[value[0]], value[1])
                visit.choose(edits=[*work["edits"][-199:], spell_edit(edit)], focus=None)
            case "stop":
                visit.choose(edits=[*work["edits"][-199:], spell_edit(Edit(address(tree, node)))], focus=None)
            case "reveal":
                visit.scratch["revealed"] = walk.key, node
            case "guess":
                visit.choose(guess=value, focus=None)
                visit.scratch.pop("revealed", None)
            case "candidates":
                visit.scratch["listing"] = node
            case "working":
                visit.choose(working=value)
            case "adopt":
                visit.choose(**value)

    version = walk.key, walk.revealed, work["focus"], work["guess"], work["working"], editable
    steps = canvas.Steps(
        len(order), walk.at, walk.board, lambda step: visit.choose(node=int(order[step])), version
    )
    keys: dict[str, list[Any]] = {"g": ["guess", not work["guess"]], "r": ["reveal", None]}
    canvas.show("search", act=act, steps=steps, preview=preview, keys=keys)
    if (node := visit.scratch.pop("listing", None)) is not None:
        _candidates(tree, node, search(node))


def _with_banner(board: Board, work: Workspace) -> Board:
    """A line above the board while it shows a forest's member or a tree edited by hand."""
    if work["member"] is not None:
        text = bold(f"Tree {min(work['member'] + 1, work['trees'])} of the forest.")
        text += " A row drawn twice counts twice; features not offered are grey."
        single = {"member": None, "node": None}
        controls = [button("Back to the single tree", "adopt", single, help="Leave the forest.")]
    elif work["edits"]:
        greedy = work.varied(edits=[])
        ours, theirs = work.scored.summary(), greedy.scored.summary()
        text = f"{bold(count(len(work['edits']), 'edit') + ' by hand:')} {ours}. {bold('Greedy:')} {theirs}."
        text += "".join(f" {bold(problem, 'right')}" for problem in work.edited[1][:2])
        controls = [
            button("Undo", "adopt", {"edits": work["edits"][:-1]}, help="Take back the last edit."),
            button("Reset", "adopt", {"edits": []}, help="Take back every edit."),
        ]
    else:
        return board
    panels = board["panels"] | {"banner": panel(controls=controls, html=text, strip=True, bare=True)}
    return board | {
        "panels": panels,
        "areas": ["banner banner", *board["areas"]],
        "rows": f"auto {board['rows']}",
    }


@st.dialog("Every candidate at this node", width="large")
def _candidates(tree: Tree, node: int, search: Search) -> None:
    total, taken = sum(scan.scan.size for scan in search.scans), tree.taken(node, search)
    most = None if total <= _MOST_LISTED else max(1, _MOST_LISTED // len(search.scans))
    cut = f" Each feature's best {most:,} are listed here; the download has all." if most else ""
    about = "The score is what is left after the split. Click a heading to sort."
    st.caption(for_markdown(f"{count(total, 'candidate')}. {about}{cut}"))
    short = dict.fromkeys(("score", "gain"), st.column_config.NumberColumn(format="%.6g"))
    st.dataframe(
        candidate_listing(candidate_table(search, taken, most), tree.schema),
        hide_index=True,
        height=380,
        placeholder="",
        column_config=short,
    )
    st.download_button(
        "Download CSV",
        lambda: to_csv(candidate_listing(candidate_table(search, taken), tree.schema)),
        "candidates.csv",
        on_click="ignore",
    )
