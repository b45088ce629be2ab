"""One colour, one meaning. The set stays distinct under the common kinds of colour blindness."""

import numpy as np

from explorer.engine.compiled import Floats
from explorer.engine.tree import Tree

INK, MUTED, FAINT, PAPER, CARD = "#1d2433", "#667086", "#b6bdca", "#fffffe", "#f3f5f9"
ON_BRIGHT = "#10141c"  # text and rings on a bright fill, in either theme
GRID = "rgba(128,138,160,0.16)"
LEFT, RIGHT = "#0b6fb8", "#d97b06"  # the two sides of a cut
BEST = "#c2256f"  # the winner, and whatever is current
RULE = "#0a8566"  # what a stopping rule or a pruning rule demands
TRAINING, VALIDATION, TEST = "#667086", "#5b4bc4", "#0e8a9c"
OTHER = "#a8700a"  # a second model, shown for comparison

# Views draw for a light page. In a dark one the canvas swaps these colours.
DARK = {
    INK: "#e9ecf3",
    MUTED: "#9ba5b8",
    FAINT: "#566074",
    PAPER: "#0e1117",
    CARD: "#1c212c",
    LEFT: "#5cb3f2",
    RIGHT: "#f5a53c",
    BEST: "#ff70b0",
    RULE: "#3fd1a8",
    VALIDATION: "#a79bff",
    TEST: "#4cc9dc",
    OTHER: "#e6b450",
}

CLASSES = ("#3f9bdc", "#eda012", "#12a67d", "#cc79a7", "#d55e00", "#8c7ae0", "#c9bd2e", "#8a6a4f", "#66d0d8")
_STOPS = np.array([[84, 62, 160], [52, 110, 178], [33, 158, 150], [112, 196, 92], [236, 205, 44]])
_LEVELS = 32
VALUES = [
    "#{:02x}{:02x}{:02x}".format(*(round(np.interp(at, range(5), channel)) for channel in _STOPS.T))
    for at in np.linspace(0, 4, _LEVELS)
]


def class_colour(code: float) -> str:
    return CLASSES[int(code) % len(CLASSES)]


class Colours:
    """The colour of a prediction: its class's, or its place on a scale over most of the target's values.

    The scale depends on the table alone, so a value keeps its colour as the tree grows or shrinks.
    """

    def __init__(self, tree: Tree) -> None:
        self.classes = len(tree.schema.classes)
        y = tree.training.table.y if tree.training else tree.records["value"]
        ordered = np.sort(y[:: len(y) // 2000 | 1])
        self.low, self.high = ordered[[len(ordered) // 40, -1 - len(ordered) // 40]].tolist()
        if self.low == self.high:
            self.low, self.high = float(y.min()), float(y.max())
        self.swatches = list(CLASSES) if self.classes else VALUES

    def levels(self, values: Floats) -> np.ndarray:
        """Each value's place in `swatches`."""
        if self.classes:
            return values.astype(int) % len(CLASSES)
        shares = (values - self.low) / ((self.high - self.low) or 1)
        return np.clip(shares * _LEVELS, 0, _LEVELS - 1).astype(int)

    def of(self, value: float) -> str:
        return self.swatches[int(self.levels(np.array([value]))[0])]

    def scale(self) -> list[list[float | str]]:
        """A plotly colour scale with a flat band for each swatch."""
        count = len(self.swatches)
        return [[(k + end) / count, colour] for k, colour in enumerate(self.swatches) for end in (0, 1)]


def text_on(fill: str) -> str:
    red, green, blue = (int(fill[at : at + 2], 16) for at in (1, 3, 5))
    return ON_BRIGHT if 0.3 * red + 0.59 * green + 0.11 * blue > 116 else "#ffffff"
