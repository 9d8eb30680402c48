"""The web server around the app."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from html import escape

from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import cli_util, config
from streamlit.web.server import server_util
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

REFUSAL = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>linreg-lab</title>
<body style="font: 1rem/1.5 sans-serif; max-width: 40rem; margin: 3rem auto; padding: 0 1rem">
<h1>linreg-lab does not answer to “{name}”</h1>
<p>It answers only to the host names that it was given, so that other sites cannot read its data.
<p>If you run this server, and this is its name, start it with
<code>--server.allowedHosts {name}</code>, or set
<code>STREAMLIT_SERVER_ALLOWED_HOSTS={name}</code>.
"""


class ExplainHosts:
    """This middleware says why a host name is refused.

    Under a host name that is not allowed, Streamlit serves its page and then refuses that page's
    WebSocket, so the visitor would wait for ever.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope) if scope["type"] == "http" else Headers()
        if "text/html" in headers.get("accept", "") and not is_host_allowed(headers.get("host")):
            name = re.sub(r":\d+$", "", headers.get("host", ""))
            await HTMLResponse(REFUSAL.format(name=escape(name)), 403)(scope, receive, send)
        else:
            await self.app(scope, receive, send)


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    """Open a browser once the server is up, which Streamlit does not do for an `App`."""
    if not config.get_option("server.headless"):
        address = server_util.get_display_address(
            config.get_option("server.address") or "localhost"
        )
        asyncio.get_running_loop().call_soon(cli_util.open_browser, server_util.get_url(address))
    yield


MIDDLEWARE = [Middleware(ExplainHosts)]
