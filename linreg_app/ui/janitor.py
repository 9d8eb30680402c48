"""Gives back the memory of files that were removed, and of visitors who have left.

Streamlit has no public way to ask for either, so this module reaches into it. Browser tests watch
over that.
"""

import ctypes
import gc
import platform
import threading
import time
from functools import cache
from typing import Any

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState

SECONDS_BETWEEN_SWEEPS = 10

_has_run = threading.Event()


def note_run() -> None:
    _has_run.set()
    _start()


def forget_undrawn_widgets() -> None:
    """End a whole run. Streamlit keeps every callback it was given, and some hold a table."""
    context: Any = get_script_run_ctx()
    known = context.session_state._state._new_widget_state.widget_metadata
    drawn = context.shared.widget_ids_this_run.snapshot()
    # A component's events are a widget of their own, whose id contains the component's.
    undrawn = [other for other in set(known) - drawn if not any(w in other for w in drawn)]
    context.yield_check()  # stops here if a newer run has begun, whose widgets these may be
    for widget in undrawn:
        known.pop(widget, None)


@cache
def _start() -> None:
    sessions = Runtime.instance()._session_mgr
    threading.Thread(target=_sweep_for_ever, args=[sessions], name="janitor", daemon=True).start()


def _sweep_for_ever(sessions: Any) -> None:
    while True:
        time.sleep(SECONDS_BETWEEN_SWEEPS)
        if _end_expired(sessions) or _has_run.is_set():
            _has_run.clear()
            gc.collect()
            gc.collect()  # a session lets go of its uploads while it is being collected
            if platform.libc_ver()[0] == "glibc":
                ctypes.CDLL(None).malloc_trim(0)  # or freed memory stays with the process


def _end_expired(sessions: Any) -> int:
    """Streamlit keeps a closed session for two minutes, in case it reconnects.

    But it then drops it only when the next visitor leaves, and its main loop holds on to the last
    one that it served.
    """
    with sessions._storage_lock:
        expired = sessions._session_storage._cache.expire()
    for _, info in expired:
        info.session.shutdown()
        info.session._session_state = SessionState()  # clear() would keep the widgets' callbacks
    return len(expired)
