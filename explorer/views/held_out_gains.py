"""Each split's gain on the training rows, beside its gain on rows that it never saw."""

from collections.abc import Sequence

from explorer.engine.compiled import Floats
from explorer.engine.stages import noise_splits
from explorer.engine.tree import Tree
from explorer.export.wording import count, number
from explorer.views.board import Board, board, panel, sentence
from explorer.views.folding import WIDE, Notes, folded_note, readable
from explorer.views.markup import bold
from explorer.views.panels import fit_panel
from explorer.views.pruning_frame import overgrow
from explorer.views.terms import loss_name


def gains_board(
    tree: Tree, training: Floats, held: Floats, whose: str, features: Sequence[int], folds: dict[int, int]
) -> Board:
    """The gains are means over rows. `whose` names the held-out rows."""

    def gains(node: int) -> str:
        return f"train {number(training[node], 3)}\nheld {number(held[node], 3)}"

    part, picture = readable(tree, WIDE, 0, folds, Notes(gains, gains(0)))
    noise, splits = noise_splits(tree, held), count(tree.n_nodes - tree.n_leaves, "split")
    drawing = {
        "svg": picture,
        "states": {node: "noise" for node in part.nodes if noise[node]},
        "action": "unfold",
    }
    rows = "all training rows, and of all held-out rows"
    note = f"How far each split lowers the {loss_name(tree.method)} of {rows}."
    text = (
        f"{bold(f'{noise.sum():,}', 'right')} of {splits} {'gains' if noise.sum() == 1 else 'gain'} "
        f"nothing on {whose}." + " Those are dashed: they probably fit noise." * bool(noise.any())
    )
    title = "Gain on training rows and on held-out rows"
    panels = {
        "tree": panel(title, note + folded_note(tree, part), tree=drawing),
        "fit": fit_panel(tree, features),
        "says": sentence(text, overgrow(tree)),
    }
    return board(["tree fit", "says says"], "64fr 36fr", "1fr auto", panels)
