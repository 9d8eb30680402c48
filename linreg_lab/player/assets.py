"""The files that a browser needs to play a scene."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path

_HERE = Path(__file__).parent
SCRIPTS, STYLES = _HERE / "script", _HERE / "style"
APP_STYLES = ("page", "player", "dial")
PLOTLY_FOLDER = Path(str(files("plotly") / "package_data"))
_MODULES = (
    "format",
    "timeline",
    "modes",
    "axes",
    "paint",
    "layers",
    "figure",
    "chart",
    "readout",
    "controls",
    "dial",
    "hand",
    "question",
    "staging",
    "player",
)


@cache
def script(*entry: str) -> str:
    """The player's modules joined into one, so that there is no build step."""
    sources = ((SCRIPTS / f"{name}.js").read_text("utf-8") for name in (*_MODULES, *entry))
    return re.sub(r"^import [^;]*;$", "", "\n".join(sources), flags=re.MULTILINE)


@cache
def styles(*names: str) -> str:
    return "\n".join((STYLES / f"{name}.css").read_text("utf-8") for name in names)
