"""Widgets that show one of the visitor's choices and change it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import streamlit as st

from explorer.engine.methods import METHODS
from explorer.ui import canvas
from explorer.ui.ladders import ladder
from explorer.ui.visit import current
from explorer.ui.workspace import Workspace
from explorer.views.terms import SETTINGS, TERMS, setting_text, terms

NO_LIMIT = "no limit"
HELP = {
    "min_gain": "A split must lower the error by at least this much.",
    "min_leaf": "Each side of a split must keep at least this many rows.",
    "max_depth": "The most tests on the way from the root to a leaf.",
    "max_leaves": "With a limit, the splits that gain most are made first.",
}


def bound(name: str, value: Any, key: str = "", store: Callable[[Any], None] | None = None) -> dict[str, Any]:
    """A widget's arguments that make it show `value`, and choose `name` (or call `store`) when changed.

    A value that changed by other means gets a new widget. The browser reports every widget with each
    request, so one already on its way would set the old widget back.
    """
    stem, widgets = f"{name}-{key}", current().scratch.setdefault("widgets", {})
    make, shown = widgets.get(stem, (0, value))
    make += shown != value
    key, widgets[stem] = f"{stem}-{make}", (make, value)
    st.session_state.setdefault(key, value)

    def changed() -> None:
        new = st.session_state[key]
        # Streamlit counts a widget's first report as a change too.
        if widgets[stem][0] == make and widgets[stem][1] != new:
            widgets[stem] = make, new
            (store or (lambda new: current().choose(**{name: new})))(new)

    return {"key": key, "on_change": changed}


def among(titles: Mapping[Any, str]) -> dict[str, Any]:
    """A widget's arguments that offer these values under their titles."""
    return {"options": list(titles), "format_func": titles.__getitem__}


def tabs(options: Mapping[str, str], help: str) -> str:
    """A page's views. Only the chosen one is worked out."""
    view = current()["view"] if current()["view"] in options else next(iter(options))
    binding = bound("view", view, next(iter(options)), lambda new: current().choose(view=new, stage=None))
    st.segmented_control(
        "View", required=True, label_visibility="collapsed", help=help, **among(options), **binding
    )
    return str(view)


def method_menu(work: Workspace, key: str = "") -> None:
    """The methods that suit the target as it is now treated."""
    names = [name for name, method in METHODS.items() if method.classifies == work.method.classifies]
    about = "; ".join(f"{TERMS[name].title}: {TERMS[name].about}" for name in names)
    titles = {name: TERMS[name].title for name in names}
    st.selectbox("Method", help=f"{about}.", **among(titles), **bound("method", work.method.name, key))


def setting_sliders(work: Workspace, names: Iterable[str], key: str) -> None:
    def store(values: dict[str, Any]) -> None:
        if "min_gain" in values:  # JavaScript writes 1.0 as 1
            values["min_gain"] = float(values["min_gain"])
        current().choose(**values)

    canvas.sliders(key, {name: _slider(work, name) for name in names}, store)


def _slider(work: Workspace, name: str) -> dict[str, Any]:
    values = ladder(work, name)
    unit = f" Its unit is {terms(work.method).gain}." if name == "min_gain" else ""
    return {
        "title": SETTINGS[name],
        "help": HELP[name] + unit,
        "values": values,
        "labels": [NO_LIMIT if value is None else setting_text(value) for value in values],
        "at": values.index(getattr(work.settings, name)),
    }


def setting_box(work: Workspace, name: str) -> None:
    """For a value between the slider's."""
    binding = bound(name, getattr(work.settings, name), "typed")
    if name == "min_gain":
        st.number_input(SETTINGS[name], 0.0, 1e300, format="%g", help=HELP[name], **binding)
    else:
        empty: Any = {} if name == "min_leaf" else {"value": None, "placeholder": NO_LIMIT}
        st.number_input(SETTINGS[name], int(name != "max_depth"), 10**9, help=HELP[name], **empty, **binding)
