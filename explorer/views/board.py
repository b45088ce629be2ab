"""What the canvas shows: a grid of panels, each a plotly figure, a Graphviz drawing or some HTML."""

import base64
import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

Figure = dict[str, Any]  # plotly's "data" and "layout"; perhaps a "pointer" (see `pointer.py`)
Panel = dict[str, Any]
Board = dict[str, Any]
Control = dict[str, Any]


def panel(title: str = "", note: str = "", controls: Sequence[Control | None] = (), **body: Any) -> Panel:
    """`title` and `note` are plain text. The body is `plot`, `tree` or `html`; `legend` is HTML above it."""
    return {"title": title, "note": note, "controls": [control for control in controls if control], **body}


def sentence(html: str, controls: Sequence[Control | None] = ()) -> Panel:
    """A strip across the page that says what the pictures show."""
    return panel(controls=controls, html=html, strip=True)


def board(areas: Sequence[str], columns: str, rows: str, panels: Mapping[str, Panel], **more: Any) -> Board:
    """Panels on a CSS grid. With a player, `heading` is plain text beside it, and `tools` are controls."""
    return {"areas": list(areas), "columns": columns, "rows": rows, "panels": dict(panels), **more}


def button(label: str, action: str, value: Any = None, *, help: str, on: bool | None = None) -> Control:
    """Reports `action` and `value` when pressed. `on` makes it a toggle."""
    return {"label": label, "action": action, "value": value, "help": help, "on": on}


def menu(label: str, action: str, options: Mapping[Any, str], chosen: Any, *, help: str) -> Control:
    return {"label": label, "action": action, "options": list(options.items()), "value": chosen, "help": help}


def to_json(value: Any) -> str:
    """Arrays of numbers travel as base64, which is exact and far quicker than decimals."""
    return json.dumps(value, default=_plain, separators=(",", ":"), allow_nan=False)


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if value.ndim > 1:
        return list(value)
    if value.dtype.kind in "OU":
        return value.tolist()
    return {"floats": base64.b64encode(np.ascontiguousarray(value, "<f8").data).decode()}
