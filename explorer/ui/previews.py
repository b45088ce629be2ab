"""Boards for settings that a visitor is about to choose, served by a plain request.

A rerun of the page would cost several times what the board itself does.
"""

import secrets
from collections.abc import Callable, Mapping
from typing import Any
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from explorer import InputError


class Offer:
    """Makes boards for whoever has its ticket, as long as a visitor's session holds on to it."""

    def __init__(self, make: Callable[[Mapping[str, str]], dict[str, Any]]) -> None:
        self.make, self.ticket = make, secrets.token_urlsafe()
        _OFFERS[self.ticket] = self


_OFFERS: WeakValueDictionary[str, Offer] = WeakValueDictionary()


def answer(request: Request) -> Response:
    """The board for the query's settings, or null. A header keeps the ticket out of proxies' logs."""
    offer = _OFFERS.get(request.headers.get("x-ticket", ""))
    try:
        board = offer.make(request.query_params) if offer else None
    except InputError:  # the page will explain, should the visitor let go there
        board = None
    return JSONResponse(board, headers={"Cache-Control": "no-store"})
