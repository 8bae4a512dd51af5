"""Turns away requests that another site, or an unexpected proxy, has sent our way."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chunav_dashboard.gate.exposure import Exposure

_SIGNS_OF_A_PROXY = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_HEADERS = {
    # The browser itself refuses to load from elsewhere. Streamlit and Plotly need inline code.
    "content-security-policy": (
        "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; "
        "base-uri 'self'; form-action 'self'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",  # a platform must not learn who follows a link to it
    "x-content-type-options": "nosniff",
}


class Guard:
    """ASGI middleware, for every route and websocket, with accounts or without."""

    def __init__(self, app: ASGIApp, exposure: Exposure) -> None:
        self._app, self._exposure = app, exposure

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if not scope["path"].startswith("/static"):
                    headers["cache-control"] = "no-store"
            await send(message)

        refusal = scope["type"] != "lifespan" and self._refusal(Headers(scope=scope))
        if not refusal:
            await self._app(scope, receive, send_guarded)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await refusal(scope, receive, send_guarded)

    def _refusal(self, headers: Headers) -> PlainTextResponse | None:
        host = headers.get("host", "")
        if not self._exposure.answers_to(host):
            return PlainTextResponse(
                "This server does not answer to that name. Start it with --allow-host NAME.", 400
            )
        if not self._exposure.accounts and any(sign in headers for sign in _SIGNS_OF_A_PROXY):
            return PlainTextResponse(
                "This server asks nobody who they are, so it does not answer through a proxy. "
                "Start it with --allow-host NAME.",
                403,
            )
        # Browsers name the sending site on every websocket, form and cross-site script request.
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return PlainTextResponse(
                "The request came from another site, or a proxy changed its Host header.", 403
            )
        return None
