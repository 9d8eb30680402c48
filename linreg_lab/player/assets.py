"""The files that a browser needs to play a scene."""

import re
import zlib
from functools import cache
from importlib.resources import files
from pathlib import Path

_HERE = Path(__file__).parent
SCRIPTS = _HERE / "script"
PLOTLY_FOLDER = Path(str(files("plotly") / "package_data"))
_MODULES = (
    "format",
    "timeline",
    "paint",
    "layers",
    "chart",
    "readout",
    "controls",
    "dial",
    "hand",
    "question",
    "player",
)


@cache
def script(*entry: str) -> str:
    """The player's modules joined into one, so that there is no build step."""
    sources = ((SCRIPTS / f"{name}.js").read_text("utf-8") for name in (*_MODULES, *entry))
    return re.sub(r"^import [^;]*;$", "", "\n".join(sources), flags=re.MULTILINE)


@cache
def styles(*more: str) -> str:
    names = "page", "player", "dial", *more
    return "\n".join((_HERE / f"{name}.css").read_text("utf-8") for name in names)


def sheet_styles() -> str:
    return "\n".join((_HERE / f"{name}.css").read_text("utf-8") for name in ("page", "sheet"))


@cache
def version() -> str:
    return f"{zlib.crc32(script('component').encode()):08x}"
