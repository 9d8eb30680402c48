"""How long work tells whoever is waiting how far it is."""

from contextvars import ContextVar

from linreg_core.progress import Progress, unwatched

listener: ContextVar[Progress] = ContextVar("listener", default=unwatched)


def report(done: float) -> None:
    listener.get()(done)
