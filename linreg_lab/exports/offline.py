"""A single HTML file that holds its own script and plotly, and asks the network for nothing."""

import base64
import gzip
from html import escape

from linreg_lab.player import assets
from linreg_lab.player.scene import to_json
from linreg_lab.text.i18n import language

_NO_NETWORK = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
)


def plotly_source() -> str:
    return (assets.PLOTLY_FOLDER / "plotly.min.js").read_text("utf-8")


def page(title: str, body: str, styles: str, module: str, data: object) -> bytes:
    """Write the page. The player's `module` has an `openPage`, which is given the packed `data`."""
    packed = base64.b64encode(gzip.compress(to_json(data).encode(), 6, mtime=0)).decode()
    return f"""<!doctype html>
<html lang="{language.get()}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_NO_NETWORK}">
<title>{escape(title)}</title>
<style>{styles}</style>
{body}
<script type="module">{assets.script(module)}
openPage("{packed}");
</script>
</html>
""".encode()
