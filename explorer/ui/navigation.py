"""The pages, in order."""

from importlib.resources import files

import streamlit as st

PAGES = {
    "split_search": "Split search",
    "tree": "Tree",
    "data": "Data",
    "what_if": "What-if",
    "prune": "Prune",
    "forest": "Forest",
    "predict": "Predict",
    "lessons": "Lessons",
}


_FOLDER = files("explorer.pages")


def page(name: str) -> st.Page:
    script = str(_FOLDER / f"{name}.py")
    return st.Page(script, title=PAGES[name], url_path=name.replace("_", "-"), default=name == "split_search")
