"""Presentation mode, the link to this view, and the list of keys."""

from typing import Any

import streamlit as st

from explorer.ui import canvas
from explorer.ui.visit import Visit
from explorer.views.board import board, button, panel
from explorer.views.markup import bold, row, table

KEYS = {
    "→ or Page Down": "Next step",
    "← or Page Up": "Previous step",
    "Home, End": "First and last step",
    "Space": "Play or pause",
    "S": "Scan every candidate",
    ", and .": "Move the cut by one candidate",
    "Enter": "Keep the cut; press what is in focus",
    "G, R": "Guess mode; reveal",
    "N, B": "Next and previous step of a lesson",
    "P": "Presentation mode",
    "?": "This list",
}
_NO_SIDEBAR = '[data-testid="stSidebar"], [data-testid="stExpandSidebarButton"] { display: none; }'
_LARGE = "html { font-size: 19px !important; --canvas-type: clamp(17px, 1.25vw, 23px) !important; }"


def toolbar(visit: Visit, floating: bool = False) -> None:
    """In the sidebar, or `floating` at the top of a page that has none."""
    keys = table([], (row([bold(key), what]) for key, what in KEYS.items()))
    present = not visit["present"]
    controls = [
        button("Present" if present else "Exit", "present", help="Large type and no sidebar (key P)."),
        button("Copy link", "copy", help="A link that restores this dataset, these settings and this step."),
        button("Keys", "keys", keys, help="List the keyboard shortcuts."),
    ]

    def act(*_: Any) -> None:
        visit.choose(present=present)

    if floating:  # Streamlit would keep an emptied sidebar on screen
        st.html(f"<style>{_NO_SIDEBAR}{_LARGE * visit['present']}</style>")
    with st.container(key="floating" if floating else "toolbar"):
        bar = board(["bar"], "1fr", "auto", {"bar": panel(controls=controls, html="", bare=True)})
        canvas.show("tools", bar, act, below=None, keys={"p": ["present", None], "?": ["keys", keys]})
