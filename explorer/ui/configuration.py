"""Setting Streamlit up: private by default, and quick to answer."""

import argparse
import ipaddress
import socket
import sys
from typing import Any

from streamlit import net_util
from streamlit.runtime.app_session import AppSession
from streamlit.web.server.starlette import starlette_server

from explorer import limits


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


def adjust_streamlit() -> None:
    """What Streamlit has no option for."""
    # It would ask outside hosts for this machine's addresses whenever a strange origin connects.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    sys.setswitchinterval(0.001)  # a short step should not queue for 5 ms at a time behind long work
    bind, clear = starlette_server._bind_socket, AppSession._clear_queue

    def bind_without_delay(*arguments: Any) -> socket.socket:
        """Its socket holds small messages back for an acknowledgement, which adds 40 ms to an answer."""
        listener = bind(*arguments)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener

    def clear_sparing_fragments(session: AppSession, fragments: list[str] | None = None) -> None:
        """A fragment's run would drop its unsent part of the page before, which the browser then removes."""
        clear(session, None if fragments is None else [])

    AppSession._clear_queue = clear_sparing_fragments  # type: ignore[assignment]
    starlette_server._bind_socket = bind_without_delay  # type: ignore[assignment]
