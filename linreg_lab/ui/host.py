"""Every workaround for Streamlit, each with its reason; host.js and host.css hold the rest."""

import ctypes
import gc
import logging
import platform
import secrets
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlencode

import pyarrow
import streamlit as st
from streamlit import net_util, runtime
from streamlit.components.v1 import declare_component
from streamlit.web import skills

from linreg_lab.jobs.waiting import one_thread_each

SECONDS_BETWEEN_SWEEPS = 10
SECONDS_OF_GRACE = 5  # for which a download button of an earlier run still works

_HERE = Path(__file__).parent
STATIC = _HERE / "static"
LOADER, _COPY = ((_HERE / name).read_text("utf-8") for name in ("loader.js", "copy.js"))
_has_run = threading.Event()


def skip_address_lookup() -> None:
    """Keep Streamlit from looking up this machine's address.

    When a page from another site tries to connect, Streamlit asks a web service for this machine's
    public address, and no setting stops that. The app's own pages do without it.
    """
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def skip_skills_offer() -> None:
    """Streamlit offers to install its skills for coding agents. The one setting that stops that
    also hides the app's address."""
    skills.should_recommend_skills_in_console = lambda: False
    skills.nudge_suppression_reason = lambda app_dir=None: "dismissed"


def prepare_process() -> None:
    skip_address_lookup()
    skip_skills_offer()
    gc.freeze()  # or each sweep would walk the libraries, and hold up every click


def begin_run() -> None:
    _has_run.set()
    with _softly():
        _start_sweeping()


# A folder named pages/. On a fresh server, Streamlit answers a first request for /compare by
# running that script alone. So the router leaves a mark, and a page that finds none asks again.


def mark_routed() -> None:
    st.session_state["routed"] = True


def insist_on_router(declare_pages: Callable[[], object]) -> None:
    if not st.session_state.pop("routed", False):
        declare_pages()
        st.rerun()


# Echoes. With each click the browser sends every widget's value, even one that the server has just
# replaced. It also sends back the number of the last run that it has drawn, which tells them apart.


def show_value(key: str, value: object) -> None:
    state = st.session_state
    if key in state and state[key] != value:
        replaced = state.setdefault("replaced", {})
        replaced[key] = [*replaced.get(key, [])[-4:], (state.get("runs", 0) + 1, state[key])]
    if key not in state or state[key] != value:
        state[key] = value


def may_be_echo(key: str) -> bool:
    state = st.session_state
    replaced = state.get("replaced", {}).get(key, [])
    return any(run > state.get("drawn", 0) and old == state[key] for run, old in replaced)


def sent(component: str, event: str) -> Any:
    """Give what a component sent, if anything.

    On a change of page a component's callback may run after its state has gone.
    """
    return st.session_state.get(component, {}).get(event)


def end_run(
    file_name: str,
    language: str,
    lessons_begun: int,
    choices: str,
    on_line: Callable[[int], object],
    on_history: Callable[[str], object],
) -> None:
    """Tell the page's script that the run is over.

    When `choices` changes, a phone's drawer closes. Back and Forward give their entry's lesson.
    """

    def travelled() -> None:
        if lesson := sent("page", "history"):
            on_history(lesson.removeprefix("?"))

    def line_clicked() -> None:
        if line := sent("page", "line"):
            on_line(int(line))

    st.session_state["drawn"] = st.session_state["runs"] = st.session_state.get("runs", 0) + 1
    query = urlencode(in_address_bar(), doseq=True)
    with st.container(key="unseen"):
        st.number_input("drawn", key="drawn", step=1)
        st.components.v2.component("linreg_page", js=LOADER)(
            data={
                "module": f"{serve_folder(STATIC)}/host.js",
                "file": file_name,
                "language": language,
                "lessonsBegun": lessons_begun,
                "choices": choices,
                "query": query,
                "lesson": st.query_params.get("lesson", ""),
            },
            key="page",
            on_reconnect_change=lambda: None,
            on_line_change=line_clicked,
            on_history_change=travelled,
        )
    _forget_undrawn_widgets()


# Elements that Streamlit lacks


def stop_if_gone() -> None:
    """Streamlit lets a run go on to its end after the tab has closed."""
    if runtime.exists() and not runtime.get_instance().is_active_session(_context().session_id):
        st.stop()


def in_address_bar() -> dict[str, list[str]]:
    """Read the query, with every value of a repeated name."""
    return {name: st.query_params.get_all(name) for name in st.query_params}


@contextmanager
def popover(label: str, key: str, **look: Any) -> Iterator[bool]:
    """A popover, and whether it is open. Its widgets must be made only then: one that is made while
    it is shut shows its default, not its value. A new label would shut it, so that waits."""
    labels = st.session_state.setdefault("popover-labels", {})
    labels[key] = label = labels.get(key, label) if st.session_state.get(key) else label
    with (popover := st.popover(label, key=key, on_change="rerun", **look)):
        yield bool(popover.open)


def is_popover_open(key: str) -> bool:
    return bool(st.session_state.get(key))


def uploader(label: str, name: str, receive: Callable[[str, bytes], object]) -> None:
    """Draw an uploader.

    It hands its file over and is empty again. Left in the widget, a file would be copied on every
    rerun, and lost on a change of page.
    """
    turn = st.session_state.setdefault(f"{name}-turn", 0)
    key = f"{name}-{turn}"

    def uploaded() -> None:
        file = st.session_state[key]
        if file and st.session_state[f"{name}-turn"] == turn:  # or the browser is repeating itself
            st.session_state[f"{name}-turn"] = turn + 1
            receive(file.name, file.getvalue())
            with _softly():
                _context().uploaded_file_mgr.remove_file(_context().session_id, file.file_id)

    st.file_uploader(label, key=key, on_change=uploaded)


def upload_words(button: str, limit: str) -> str:
    """Styles that host.css puts in place of the uploader's own English."""
    return f':root {{ --upload: "{button}"; --upload-limit: "{limit}" }}'


def copy_button(text: str, label: str, done: str, key: str) -> None:
    """The setting that takes the unguarded CSV download off tables takes Streamlit's own away."""
    html = '<button type="button" class="copy"></button>'
    mount = st.components.v2.component("linreg_copy", html=html, js=_COPY, isolate_styles=False)
    mount(data={"text": text, "label": label, "done": done}, key=key)


def serve_folder(folder: Path) -> str:
    """Serve a folder, and give its address.

    Declaring a component is the one way to have a package's files served. Browsers keep the files,
    so the address changes whenever they do.
    """
    return f"component/{declare_component(_versioned(folder), path=folder).name}"


@cache
def _versioned(folder: Path) -> str:
    files = sorted(path for path in folder.iterdir() if path.is_file())
    return f"{folder.name}-{zlib.crc32(b''.join(map(Path.read_bytes, files))):08x}"


# Memory. Streamlit has no public way to give it back, so these reach inside, and fail softly.


@contextmanager
def _softly() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        _warn_once(repr(error))


@cache
def _warn_once(cause: str) -> None:
    logging.getLogger(__name__).warning("A workaround for Streamlit no longer works: %s", cause)


def _context() -> Any:
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    return get_script_run_ctx()


def own_media_type(media_type: str) -> str:
    """Streamlit does not record whose a download is, so its type carries the visitor's mark."""
    return f"{media_type}; visit={st.session_state.setdefault('mark', secrets.token_hex(8))}"


def forget_downloads() -> None:
    """Delete this visitor's downloads.

    A downloaded file would stay at its address until two more runs had ended.
    """
    with _softly():
        files, mark = cast(Any, runtime.get_instance().media_file_mgr), own_media_type("")
        with files._lock:
            for name in files._get_inactive_file_ids():
                if files.read_file(name).mimetype.endswith(mark):
                    files._delete_file(name)


def _forget_undrawn_widgets() -> None:
    """Streamlit keeps every callback it was given, and some hold a table."""
    with _softly():
        context = _context()
        known = context.session_state._state._new_widget_state.widget_metadata
        drawn = context.shared.widget_ids_this_run.snapshot()
        # A component's events are a widget of their own, whose id contains the component's.
        undrawn = [other for other in set(known) - drawn if not any(w in other for w in drawn)]
        context.yield_check()  # stops here if a newer run has begun, whose widgets these may be
        for widget in undrawn:
            known.pop(widget, None)


@cache
def _start_sweeping() -> None:
    pyarrow.set_memory_pool(pyarrow.system_memory_pool())  # its own keeps what is freed
    with _softly():
        _let_downloads_finish(runtime.get_instance().media_file_mgr)
    threading.Thread(target=_sweep_for_ever, name="sweeper", daemon=True).start()


def _let_downloads_finish(files: Any) -> None:
    """Keep what makes a download for a moment after its button is redrawn.

    Streamlit drops it as the next run ends, and that run can overtake the click on the button.
    """
    drop, unused_since = files._drop_deferred_id, dict[str, float]()

    def drop_when_old(name: str) -> None:
        if time.monotonic() - unused_since.setdefault(name, time.monotonic()) > SECONDS_OF_GRACE:
            del unused_since[name]
            drop(name)
            _has_run.set()  # so that the sweep collects what it held

    files._drop_deferred_id = drop_when_old


def _sweep_for_ever() -> None:
    one_thread_each()  # here, since threadpoolctl keeps the calling thread, and a visitor's with it
    while True:
        time.sleep(SECONDS_BETWEEN_SWEEPS)
        with _softly():
            _end_expired_sessions(runtime.get_instance())
        with _softly():
            runtime.get_instance().media_file_mgr.remove_orphaned_files()
        if _has_run.is_set():
            _has_run.clear()
            gc.collect()
            gc.collect()  # a session lets go of its uploads while it is being collected
            if platform.libc_ver()[0] == "glibc":
                ctypes.CDLL(None).malloc_trim(0)  # or freed memory stays with the process


def _end_expired_sessions(server: Any) -> None:
    """Streamlit keeps a closed session for two minutes, in case it reconnects. But it then drops it
    only when the next visitor leaves, and its main loop holds on to the last one that it served."""
    with server._session_mgr._storage_lock:
        expired = server._session_mgr._session_storage._cache.expire()
    for _, info in expired:
        info.session.shutdown()
        # clear() would keep the widgets' callbacks
        info.session._session_state = type(info.session._session_state)()
        _has_run.set()
