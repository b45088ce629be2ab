"""Running the app's script without a browser."""

import json
from importlib.resources import files

from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from explorer.ui.navigation import PAGES
from explorer.ui.uploads import Upload
from explorer.ui.visit import Visit

VIEWS = {
    "split_search": [None],
    "tree": [None],
    "data": [None],
    "what_if": ["curve", "map", "compare", "stability"],
    "prune": ["alpha", "holdout", "confidence", "gains"],
    "forest": ["growth", "member", "insight"],
    "predict": ["row", "table", "export", "save"],
    "lessons": [None],
}


def run(page, visit=None, query=None, **values):
    app = AppTest.from_file(str(files("explorer.ui") / "app.py"), default_timeout=180)
    if query is None:
        app.session_state["visit"] = visit or Visit(values, [])
    else:
        app.query_params.update(query)
    app._page_hash = calc_hash(
        page.replace("_", "-")
    )  # switch_page knows the addresses only after a first run
    app.run()
    assert app.session_state["visit"].scratch["page"] == PAGES[page]
    assert not app.exception, (
        f"{page} {app.session_state['visit'].values}\n{app.exception[0].stack_trace[-3:]}"
    )
    return app


def visit_with(frame, **values):
    upload = Upload.read("table.parquet", frame.to_parquet(), {})
    return Visit({"data": "upload", **values}, [], upload)


def canvases(app):
    """What each of the page's canvases was sent."""
    return [json.loads(part.proto.json or part.proto.mixed.json) for part in app.get("bidi_component")]


def panels(app):
    """Every panel that the page's canvases were sent, by name."""
    found = {}
    for data in canvases(app):
        for board in [data.get("board"), *data.get("steps", {}).values()]:
            found |= {name: json.loads(panel) for name, panel in (board or {"panels": {}})["panels"].items()}
    found.pop("bar", None)
    return found


def every_view(visit):
    """Run each view of each page, and yield it with its name."""
    for page, views in VIEWS.items():
        for view in views:
            visit.choose(view=view)
            yield (page, view), run(page, visit)
