"""Freeing what visitors leave behind."""

import ctypes
import gc
import sys
from typing import Any, cast

import anyio
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState

GRACE_SECONDS = 40  # for which a visitor's data outlives a dropped connection


async def sweep_up() -> None:
    """Close the sessions of visitors who have gone. Streamlit keeps them until the next one leaves."""
    runtime, gone_since = Runtime.instance(), dict[str, float]()
    while True:
        await anyio.sleep(GRACE_SECONDS / 4)
        now = anyio.current_time()
        sessions = {info.session.id: info.session for info in runtime._session_mgr.list_sessions()}
        gone = [session for session in sessions if not runtime.is_active_session(session)]
        gone_since = {session: gone_since.get(session, now) for session in gone}
        if overdue := [session for session in gone if now - gone_since[session] >= GRACE_SECONDS]:
            for session in overdue:
                runtime.close_session(session)
                _empty(sessions.pop(session))
            _forget(everything=not sessions)
            await anyio.to_thread.run_sync(_release_memory)


def _empty(session: AppSession) -> None:
    """Streamlit's own loop holds on to the last session that it served, closed or not."""
    session._session_state = SessionState()
    session._fragment_storage.clear()


def _forget(everything: bool) -> None:
    """Drop the names that drawings have abridged; and, with nobody left, the results that all share."""
    # Imported late, so that the server listens before the engine has loaded.
    from explorer.ui.store import SHARED
    from explorer.views.labels import abridged

    abridged.cache_clear()
    if everything:
        SHARED.clear()


def drop_uploaded(file_id: str) -> None:
    """Streamlit would otherwise hold every file that a visitor has ever uploaded."""
    if context := get_script_run_ctx():
        cast(Any, context.uploaded_file_mgr).remove_file(context.session_id, file_id)


def _release_memory() -> None:
    """Collect garbage, and hand freed pages back: allocators otherwise keep them for later."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()  # so that Python's own collections stay short
    if pool := getattr(sys.modules.get("pyarrow"), "default_memory_pool", None):
        pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
