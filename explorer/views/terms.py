"""What each method and its quantities are called on screen."""

from typing import NamedTuple

from explorer.engine.methods import Method
from explorer.export.wording import number


class Terms(NamedTuple):
    title: str
    about: str
    score: str  # what is left after a split
    gain: str  # the unit of the minimum gain
    fit: str  # what each side of a cut gets


TERMS = {
    "squared_error": Terms(
        "Least squares (CART)", "a mean in each leaf", "squared error", "total squared error", "mean"
    ),
    "absolute_error": Terms(
        "Absolute error", "a median in each leaf", "absolute error", "total absolute error", "median"
    ),
    "linear": Terms(
        "Model tree", "a straight line in each leaf", "squared error", "total squared error", "line"
    ),
    "gini": Terms("Gini (CART)", "two-way splits by Gini index", "Gini index", "Gini index", "class mix"),
    "entropy": Terms("Entropy (CART)", "two-way splits by entropy", "entropy", "bits", "class mix"),
    "id3": Terms("ID3", "a branch a value, by information gain", "entropy", "bits", "class mix"),
    "c45": Terms("C4.5", "by gain ratio, with thresholds for numbers", "entropy", "gain ratio", "class mix"),
}

SETTINGS = {
    "min_gain": "Minimum gain (tolS)",
    "min_leaf": "Minimum leaf rows (tolN)",
    "max_depth": "Maximum depth",
    "max_leaves": "Maximum leaves",
}


def terms(method: Method) -> Terms:
    return TERMS[method.name]


def loss_name(method: Method) -> str:
    """What the errors of whole tables measure."""
    return "share misclassified" if method.classifies else f"mean {method.impurity}"


def loss_text(method: Method, error: float) -> str:
    return f"{error:.1%}" if method.classifies and error == error else number(error)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def setting_text(value: float) -> str:
    """Short if the value is round, and otherwise long enough to tell it from its neighbours."""
    return number(value, 4 if value == float(f"{value:.3e}") else 12)
