"""The split search page's board: one step of the algorithm."""

from collections.abc import Mapping

import numpy as np

from explorer.engine.compiled import Ints
from explorer.engine.nodes import Stop
from explorer.engine.slices import MOST_CATEGORIES
from explorer.export.wording import count
from explorer.views.arithmetic import arithmetic
from explorer.views.board import Board, Control, Figure, Panel, board, button, panel, sentence
from explorer.views.charts import class_key, sampled_note
from explorer.views.cut_chart import MOST_CUTS, cut_chart
from explorer.views.folding import HALF, folded_note, readable
from explorer.views.group_chart import MOST_BARS, group_chart
from explorer.views.inspection import Inspection
from explorer.views.labels import short_rule
from explorer.views.ranking import ranking
from explorer.views.terms import terms
from explorer.views.verdict import against_best, verdict


def search_chart(look: Inspection) -> Figure:
    return cut_chart(look) if look.scan.numeric else group_chart(look)


def step_board(
    look: Inspection,
    step_of: Ints,
    remedy: Mapping[str, float],
    *,
    working: bool,
    guessing: bool,
    editable: bool,
) -> Board:
    """`step_of` is each node's place in the order of visits. `working` shows the arithmetic."""
    tree, node = look.tree, look.node
    drawn = " drawn (repeats count)" if tree.grown_on.offered else ""
    where = short_rule(tree, node, 64) if node else "the root"
    rows = count(len(look.search.rows), "row")
    heading = f"Node {step_of[node] + 1:,} of {tree.n_nodes:,} · {rows}{drawn} · {where}"
    panels = {
        "search": _search(look),
        "tree": _tree_so_far(look, step_of),
        "detail": _detail(look, working),
        "verdict": _verdict(look, remedy, guessing, editable),
    }
    help = "Hide the scores, guess the split, then reveal."
    tools = [
        button("Guess", "guess", not guessing, on=guessing, help=help),
        button("Candidates", "candidates", help="Open the table of every candidate at this node."),
    ]
    areas = ["search tree", "search detail", "verdict verdict"]
    return board(areas, "58fr 42fr", "54fr 46fr auto", panels, heading=heading, tools=tools)


def _search(look: Inspection) -> Panel:
    scan, words = look.scan, terms(look.tree.method)
    if scan.numeric:
        title = f"Rows in this node, and the {words.score} of each cut"
        note = "Point to move the cut; click to keep it."
        note += " Grey cuts break tolN." * (not scan.allowed.all())
        note += " Dotted: missing rows go left." * bool(scan.scan.gaps)
        note += f" The curve is thinned from {scan.scan.size:,} cuts." if scan.scan.size > MOST_CUTS else ""
    elif look.tree.method.multiway:
        title = "Class mix of each branch, and each feature's score"
        note = "Click a bar to see that feature's branches."
        note += " Pale bars fail tolN or the average gain." * look.tree.method.ratio
    else:
        title = f"Rows by category, and the {words.score} of each split"
        note = "Each bar sends its categories left. Point to try one; click to keep it."
        note += f" These are the best of {scan.scan.size:,}." if scan.scan.size > MOST_BARS else ""
    if scan.feature.edges is not None:
        note += " ID3 has put these values in quantile bins."
    if len(scan.codes) > MOST_CATEGORIES:
        note += f" The {MOST_CATEGORIES} commonest categories are drawn."
    elif scan.numeric or not look.tree.schema.classes:
        note += sampled_note(len(look.shown_rows), len(look.search.rows))
    sweeps = scan.scan.size > 1
    controls = [button("Scan ▸", "scan", help="Try every candidate in turn (key S).") if sweeps else None]
    return panel(title, note, controls, plot=search_chart(look), legend=class_key(look.tree.schema.target))


def _tree_so_far(look: Inspection, step_of: Ints) -> Panel:
    tree, now = look.tree, step_of[look.node]
    part, picture = readable(tree, HALF, look.node)
    nodes = np.array(part.nodes)
    settled = now - look.hidden
    born = (nodes == 0) | (step_of[tree.shape.parent[nodes]] <= settled)
    waiting = np.where(born, "pending", "unborn" if look.hidden else "future")
    kinds = np.where(step_of[nodes] <= settled, "", waiting)
    states = dict(zip(nodes.tolist(), kinds.tolist(), strict=True))
    states[look.node] += " current"
    steps = dict(zip(nodes.tolist(), step_of[nodes].tolist(), strict=True))
    if part.top:
        steps["up"] = int(step_of[tree.shape.parent[part.top]])
    for node, shown in part.opened.items():
        if rest := set(tree.children(node)) - set(shown):
            steps[f"m{node}"] = int(step_of[min(rest)])
    note = "Dashed nodes wait their turn. Click a node to jump." + folded_note(tree, part)
    drawing = {"svg": picture, "states": states, "focus": look.node, "steps": steps}
    return panel("The tree so far", note, tree=drawing)


def _detail(look: Inspection, working: bool) -> Panel:
    if len(look.search.table.varying) < 2:
        return panel("Worked arithmetic", html=arithmetic(look))
    tabs = [
        button("Features", "working", False, on=not working, help="Each feature's best candidate, ranked."),
        button("Arithmetic", "working", True, on=working, help="The candidate on show, worked out by hand."),
    ]
    if working:
        return panel("Worked arithmetic", controls=tabs, html=arithmetic(look))
    html, note = ranking(look)
    return panel("Best of each feature", note, tabs, html=html)


def _verdict(look: Inspection, remedy: Mapping[str, float], guessing: bool, editable: bool) -> Panel:
    controls: list[Control] = []
    if look.hidden:
        return sentence(verdict(look, remedy), [button("Reveal", "reveal", on=True, help="Show the scores.")])
    different = look.k >= 0 and (look.scan.index, look.k) != look.taken
    if remedy and editable and not look.picked:
        help = "Change the settings as this says."
        controls.append(button("Let it split", "adopt", dict(remedy), help=help))
    if editable and different:
        help = "Force the candidate on show, and regrow below it."
        controls.append(button("Split here", "force", [look.scan.index, look.k], help=help))
    if editable and look.taken and look.tree.stop(look.node) != Stop.BY_HAND:
        controls.append(button("Make a leaf", "stop", help="Stop this node from splitting."))
    if look.picked and (guessing or different):
        return sentence(against_best(look, "Your guess" if guessing else "Your pick"), controls)
    return sentence(verdict(look, remedy), controls)
