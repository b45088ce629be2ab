"""Stepping through the split search."""

from typing import Any

import numpy as np
import streamlit as st

from explorer.engine import Tree
from explorer.engine.candidates import Search
from explorer.engine.cutting import visiting_order
from explorer.engine.edits import Edit, address, split_edit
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


def tree_on_show(work: Workspace) -> tuple[Tree, Any]:
    """The current tree, or the member of the forest that the visitor has opened; and its key."""
    if work["member"] is None:
        return work.tree, work.tree_key
    member = min(work["member"], work["trees"] - 1)
    return work.forest.trees[member], (work.forest_key, member)


@scene
def split_search(visit: Visit, work: Workspace, editable: bool = True) -> None:
    tree, key = tree_on_show(work)
    editable = editable and work["member"] is None
    order = work.keep(("order", key), lambda: visiting_order(tree))
    step_of = work.keep(("steps", key), lambda: np.argsort(order))
    focus, revealed = work["focus"] or [None, None, None], visit.scratch.get("revealed")
    shown = revealed[1] if revealed and revealed[0] == (work.data_key, key) else None

    def search(node: int) -> Search:
        last = visit.scratch.get("search")
        if not last or last[0] is not tree or last[1] != node:
            last = visit.scratch["search"] = tree, node, tree.search(node)
        return last[2]

    def board(step: int) -> Board:
        node = int(order[step])
        feature, pick = focus[1:] if focus[0] == node else (None, None)
        look = Inspection(tree, node, search(node), feature, pick, hidden=work["guess"] and shown != node)
        cure = remedy(tree, node, look.search)
        if tree.stop(node) == Stop.MAX_LEAVES and work["member"] is None and not work["edits"]:
            cure = {"max_leaves": leaves_needed(tree, node, work.varied(max_leaves=None, prune=None).tree)}
        drawn = step_board(
            look, step_of, cure, working=work["working"], guessing=work["guess"], editable=editable
        )
        return _with_banner(drawn, work)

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
                visit.scratch["revealed"] = (work.data_key, key), node
            case "guess":
                visit.choose(guess=value, focus=None)
                visit.scratch.pop("revealed", None)
            case "candidates":
                visit.scratch["listing"] = node
            case "working":
                visit.choose(working=value)
            case "adopt":
                visit.choose(**value)

    at = int(step_of[min(work["node"] or 0, tree.n_nodes - 1)])
    version = work.data_key, key, focus, shown, work["guess"], work["working"], editable
    steps = canvas.Steps(len(order), at, board, lambda step: visit.choose(node=int(order[step])), version)
    canvas.show(
        "search", act=act, steps=steps, keys={"g": ["guess", not work["guess"]], "r": ["reveal", None]}
    )
    if (node := visit.scratch.pop("listing", None)) is not None:
        _candidates(tree, node, search(node))


def _with_banner(board: Board, work: Workspace) -> Board:
    """A line above the board while it shows a forest's member or a tree edited by hand."""
    if work["member"] is not None:
        text = bold(f"Tree {min(work['member'] + 1, work['trees'])} of the forest.")
        text += " A row drawn twice counts twice; features not offered are grey."
        controls = [
            button(
                "Back to the single tree", "adopt", {"member": None, "node": None}, help="Leave the forest."
            )
        ]
    elif work["edits"]:
        greedy = work.varied(edits=[])
        ours, theirs = (w.scored(w.tree, w.tree_key).summary() for w in (work, greedy))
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
    st.caption(
        for_markdown(
            f"{count(total, 'candidate')}. The score is what is "
            f"left after the split. Click a heading to sort.{cut}"
        )
    )
    short = dict.fromkeys(("score", "gain"), st.column_config.NumberColumn(format="%.6g"))
    st.dataframe(
        candidate_listing(search.frame(taken, most), tree.schema),
        hide_index=True,
        height=380,
        placeholder="",
        column_config=short,
    )
    st.download_button(
        "Download CSV",
        lambda: to_csv(candidate_listing(search.frame(taken), tree.schema)),
        "candidates.csv",
        on_click="ignore",
    )
