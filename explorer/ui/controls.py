"""Widgets that show one of the visitor's choices and change it."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from explorer.engine.methods import METHODS
from explorer.ui.visit import current
from explorer.ui.workspace import Workspace
from explorer.views.terms import SETTINGS, TERMS, setting_text, terms

_NO_LIMIT = "no limit"
_LEAF_ROWS = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 50_000)
_DEPTHS = (*range(11), 12, 15, 20, 30)
_LEAVES = (*range(1, 11), 12, 16, 24, 32, 64, 128, 256, 1024)
HELP = {
    "min_gain": "A split must lower the error by at least this much.",
    "min_leaf": "Each side of a split must keep at least this many rows.",
    "max_depth": "The most tests on the way from the root to a leaf.",
    "max_leaves": "With a limit, the splits that gain most are made first.",
}


def bound(name: str, value: Any, key: str = "", store: Callable[[Any], None] | None = None) -> dict[str, Any]:
    """A widget's arguments that make it show `value`, and choose `name` (or call `store`) when changed."""
    key = f"{name}-{key}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value

    def changed() -> None:
        (store or (lambda new: current().choose(**{name: new})))(st.session_state[key])

    return {"key": key, "on_change": changed}


def tabs(options: Mapping[str, str], help: str) -> str:
    """A page's views. Only the chosen one is worked out."""
    view = current()["view"] if current()["view"] in options else next(iter(options))
    st.segmented_control(
        "View",
        list(options),
        format_func=options.__getitem__,
        required=True,
        label_visibility="collapsed",
        help=help,
        **bound("view", view, next(iter(options)), lambda new: current().choose(view=new, stage=None)),
    )
    return str(view)


def method_menu(work: Workspace, key: str = "") -> None:
    """The methods that suit the target as it is now treated."""
    names = [name for name, method in METHODS.items() if method.classifies == work.method.classifies]
    about = "; ".join(f"{TERMS[name].title}: {TERMS[name].about}" for name in names)
    st.selectbox(
        "Method",
        names,
        format_func=lambda name: TERMS[name].title,
        help=f"{about}.",
        **bound("method", work.method.name, key),
    )


def ladder(work: Workspace, name: str) -> list[Any]:
    """Round values of a setting that span its useful range, with the current one among them."""
    now = getattr(work.settings, name)
    if name == "min_gain":
        top = (
            0.5
            if work.method.classifies
            else work.keep(("scale", work.method.name), lambda: _root_error(work))
        )
        least = (
            0.001 if work.method.classifies else top / (50 * work.table.n_rows)
        )  # well under one row's share
        powers = range(math.floor(math.log10(least)), math.floor(math.log10(top)) + 2)
        rungs = [float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5)]
        return sorted({0.0, now, *(rung for rung in rungs if rung <= 2.5 * top)})
    if name == "min_leaf":
        return sorted({1, 2, now, *(rows for rows in _LEAF_ROWS if rows <= work.table.n_rows / 2)})
    return [*sorted({*(_DEPTHS if name == "max_depth" else _LEAVES), now} - {None}), None]


def _root_error(work: Workspace) -> float:
    return float(work.grown(work.settings).records["error"][0]) or 1.0


def setting_slider(work: Workspace, name: str, key: str = "") -> None:
    options = [_NO_LIMIT if value is None else value for value in ladder(work, name)]
    now = getattr(work.settings, name)
    unit = f" Its unit is {terms(work.method).gain}." if name == "min_gain" else ""

    def store(value: Any) -> None:
        current().choose(**{name: None if value == _NO_LIMIT else value})

    def text(value: Any) -> str:
        return value if value == _NO_LIMIT else setting_text(value)

    binding = bound(name, _NO_LIMIT if now is None else now, key, store)
    st.select_slider(SETTINGS[name], options, format_func=text, help=HELP[name] + unit, **binding)


def setting_box(work: Workspace, name: str) -> None:
    """For a value between the slider's."""
    binding = bound(name, getattr(work.settings, name), "typed")
    if name == "min_gain":
        st.number_input(SETTINGS[name], 0.0, 1e300, format="%g", help=HELP[name], **binding)
    else:
        empty: Any = {} if name == "min_leaf" else {"value": None, "placeholder": _NO_LIMIT}
        st.number_input(SETTINGS[name], int(name != "max_depth"), 10**9, help=HELP[name], **empty, **binding)
