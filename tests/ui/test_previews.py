import gc
import json
from urllib.parse import urlencode

from apps import panels, run
from starlette.requests import Request

from explorer.ui import previews


def ticket_of(app):
    sent = (json.loads(e.proto.json or e.proto.mixed.json) for e in app.get("bidi_component"))
    return next(data["previews"]["ticket"] for data in sent if "previews" in data)


def ask(ticket, **query):
    scope = {"type": "http", "headers": [(b"x-ticket", ticket.encode())], "query_string": urlencode(query)}
    return json.loads(previews.answer(Request(scope)).body)


def test_a_preview_is_the_board_that_the_setting_gives_and_changes_nothing():
    app = run("split_search", data="penguins", node=1)
    before = dict(app.session_state["visit"].values)
    board = ask(ticket_of(app), slider="min_leaf", label="20")
    real = panels(run("split_search", data="penguins", node=1, min_leaf=20))
    assert {name: json.loads(panel) for name, panel in board["panels"].items()} == real
    assert app.session_state["visit"].values == before


def test_only_a_current_ticket_and_a_sliders_own_label_get_a_board():
    app = run("tree", data="iris")
    ticket, visit = ticket_of(app), app.session_state["visit"]
    assert ask(ticket, slider="max_depth", label="2")
    assert ask("another", slider="max_depth", label="2") is None
    assert ask(ticket, slider="max_depth", label="-2") is None
    assert ask(ticket, slider="data", label="penguins") is None
    visit.choose(data="penguins")
    assert ticket_of(run("tree", visit)) != ticket
    gc.collect()
    assert ask(ticket, slider="max_depth", label="2") is None
