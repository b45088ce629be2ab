"""The `tree-explorer` command."""

import argparse
import ipaddress
import os
import socket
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
from streamlit import net_util
from streamlit.web.server.starlette import starlette_server

from explorer import InputError, limits
from explorer.ui import housekeeping, previews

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


def configuration(options: argparse.Namespace) -> dict[str, Any]:
    """Streamlit's options, given here so that they hold in any folder and over any config file."""
    config: dict[str, Any] = {
        "server.address": options.host,
        "server.baseUrlPath": options.base_path.strip("/"),
        "server.headless": True,
        "server.fileWatcherType": "none",
        "server.maxUploadSize": limits.FILE_BYTES // 10**6,
        "server.maxMessageSize": limits.FILE_BYTES // 10**6,
        "server.disconnectedSessionTTL": 3600,  # `housekeeping` closes them much sooner
        "server.corsAllowedOrigins": [f"https://{name}" for name in options.public_name],
        "browser.gatherUsageStats": False,
        "logger.hideWelcomeMessage": True,
        "runner.magicEnabled": False,
        "runner.postScriptGC": False,  # 80 ms a run; `housekeeping` collects when visitors leave
        "client.toolbarMode": "viewer",
        "client.showErrorLinks": False,
        "theme.light.primaryColor": "#4a55c8",
        "theme.light.textColor": "#1d2433",
        "theme.light.secondaryBackgroundColor": "#f3f5f9",
        "theme.dark.primaryColor": "#6672e8",
        "theme.dark.textColor": "#e9ecf3",
        "theme.dark.backgroundColor": "#0e1117",
        "theme.dark.secondaryBackgroundColor": "#1c212c",
    }
    if options.port:
        config["server.port"] = options.port
    if _is_loopback(options.host):  # else a web page elsewhere could reach FILE by pointing its name here
        config["server.allowedHosts"] = [
            "localhost",
            "127.0.0.1",
            "[::1]",
            options.host,
            *options.public_name,
        ]
    return config


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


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


def _adjust_streamlit() -> None:
    """Three things that Streamlit has no option for."""
    # It would ask outside hosts for this machine's addresses whenever a strange origin connects.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    sys.setswitchinterval(0.001)  # a short step should not queue for 5 ms at a time behind long work
    bind = starlette_server._bind_socket

    def bind_without_delay(*arguments: Any) -> socket.socket:
        """Its socket holds small messages back for an acknowledgement, which adds 40 ms to an answer."""
        listener = bind(*arguments)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener

    starlette_server._bind_socket = bind_without_delay  # type: ignore[assignment]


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

    _adjust_streamlit()
    base = f"/{options.base_path.strip('/')}".rstrip("/")
    routes = [Route(f"{base}/canvas/preview", previews.answer), Route(f"{base}/canvas/{{name}}", _canvas_file)]
    return st.App(HERE / "app.py", routes=routes, lifespan=lifespan).run(config=configuration(options))
