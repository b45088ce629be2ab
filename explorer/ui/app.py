"""The script that Streamlit runs: the frame round every page."""

# The server imports this module on another thread as it starts. Asking for the same one first waits for
# that import, whereas two threads that enter the engine by different modules can deadlock or fail.
import explorer.ui.warming  # noqa: F401

# isort: split
import streamlit as st

from explorer.ui import canvas, navigation, visit
from explorer.ui.opening import ask_for_file
from explorer.ui.presenting import toolbar
from explorer.ui.progress import progress
from explorer.ui.sidebar import sidebar
from explorer.views.markup import for_markdown

ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32" '
    'fill="#4a55c8" stroke="#4a55c8" stroke-width="3">'
    '<path d="M7 25 16 7l9 18" fill="none"/><circle cx="16" cy="7" r="4"/><circle cx="7" cy="25" r="4"/>'
    '<circle cx="25" cy="25" r="4"/></svg>'
)


def main() -> None:
    """In a function, because Streamlit keeps the last run's globals, which must not hold a visitor's data."""
    st.set_page_config("Tree Explorer", ICON, "wide", initial_sidebar_state=264)
    st.html(f"<style>{canvas.asset('page.css')}</style>")
    page = st.navigation([navigation.page(name) for name in navigation.PAGES], position="top")
    visitor = visit.current()
    visitor.turn_to(page.title)

    with progress("app"):
        with st.container(key="notices"):
            for notice in visitor.notices:
                st.warning(for_markdown(notice))
            if visitor["present"]:
                toolbar(visitor, floating=True)
        if not visitor["present"] and not (page.title == "Lessons" and visitor["lesson"]):
            sidebar(visitor)
        with visit.explained():
            try:
                page.run()
            except visit.FileWanted as wanted:
                ask_for_file(visitor, wanted)
    with st.container(key="address"):
        canvas.show("link", below=None)


main()
