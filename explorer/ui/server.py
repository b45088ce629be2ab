"""The `tree-explorer` command."""

import argparse
import os
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import anyio
import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from explorer import InputError
from explorer.ui import housekeeping, previews
from explorer.ui.configuration import adjust_streamlit, configuration

HERE = Path(__file__).parent


def parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser("tree-explorer", description="See how a decision tree is learned.")
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a table to open, for every visitor"
    )
    parser.add_argument("--port", type=int, metavar="N", help="default: the first free port from 8501")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument(
        "--base-path", default="", metavar="PATH", help="serve under this path, behind a proxy"
    )
    parser.add_argument(
        "--public-name", action="append", default=[], metavar="NAME", help="a proxy's host name"
    )
    parser.add_argument("--lessons", type=Path, metavar="FOLDER", help="add the lessons in this folder")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--compile", action="store_true", help="compile every method now, and exit")
    options = parser.parse_args(arguments)
    if options.port is not None and not 0 < options.port < 65536:
        parser.error("--port must be from 1 to 65535")
    return options


def _canvas_file(request: Request) -> Response:
    """The canvas's own files, and plotly.js from the installed plotly."""
    plotly = find_spec("plotly")
    assert plotly and plotly.origin
    files = {path.name: path for path in (HERE / "canvas").iterdir()}
    files["plotly.min.js"] = Path(plotly.origin).parent / "package_data" / "plotly.min.js"
    if (path := files.get(request.path_params["name"])) is None:
        return Response(status_code=404)
    kind = "text/css" if path.suffix == ".css" else "text/javascript"
    return FileResponse(path, media_type=kind, headers={"Cache-Control": "no-cache"})


def _prepare() -> None:
    """Import the app and load the compiled engine while the browser is still starting."""
    from explorer.ui.warming import warm_at_start

    warm_at_start()


def main(arguments: list[str] | None = None) -> None:
    options = parse(arguments)
    if options.compile:
        from explorer.ui.warming import compile_all

        return compile_all()
    if options.file or options.lessons:
        from explorer.ui.startup import open_at_start

        try:
            open_at_start(options.file, options.lessons)
        except InputError as error:
            sys.exit(f"tree-explorer: {error}")

    @asynccontextmanager
    async def lifespan(_: Any) -> AsyncIterator[None]:
        host = "localhost" if options.host in ("0.0.0.0", "::") else options.host
        address = f"http://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}{base}/"
        print(f"Tree Explorer is at {address} (Ctrl+C stops it)", flush=True)
        threading.Thread(target=_prepare, daemon=True).start()
        screen = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        if screen and not options.no_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(housekeeping.sweep_up)
            yield
            tasks.cancel_scope.cancel()

    adjust_streamlit()
    base = f"/{options.base_path.strip('/')}".rstrip("/")
    routes = [
        Route(f"{base}/canvas/preview", previews.answer),
        Route(f"{base}/canvas/{{name}}", _canvas_file),
    ]
    return st.App(HERE / "app.py", routes=routes, lifespan=lifespan).run(config=configuration(options))
