import gc
import json
from urllib.parse import urlencode

from apps import canvases, panels, run
from starlette.requests import Request

from explorer.ui import previews


def ticket_of(app):
    return next(data["previews"]["ticket"] for data in canvases(app) if "previews" in data)


def ask(ticket, **query):
    scope = {"type": "http", "headers": [(b"x-ticket", ticket.encode())], "query_string": urlencode(query)}
    return json.loads(previews.answer(Request(scope)).body)


def test_a_preview_is_the_board_that_the_setting_gives_and_changes_nothing():
    app = run("split_search", data="penguins", node=1)
    before = dict(app.session_state["visit"].values)
    board = ask(ticket_of(app), min_leaf=20)
    real = panels(run("split_search", data="penguins", node=1, min_leaf=20))
    assert {name: json.loads(panel) for name, panel in board["panels"].items()} == real
    assert app.session_state["visit"].values == before


def test_only_a_current_ticket_and_a_valid_setting_get_a_board():
    app = run("tree", data="iris")
    ticket, visit = ticket_of(app), app.session_state["visit"]
    assert ask(ticket, max_depth=2)
    assert ask("another", max_depth=2) is None
    assert ask(ticket, max_depth=-2) is None
    assert ask(ticket, data="penguins", max_depth=2) == ask(ticket, max_depth=2)
    visit.choose(data="penguins")
    assert ticket_of(run("tree", visit)) != ticket
    gc.collect()
    assert ask(ticket, max_depth=2) is None
