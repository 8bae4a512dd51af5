"""Lets only signed-in visitors reach Streamlit, and tells it who they are."""

from datetime import timedelta
from urllib.parse import quote, urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.AuthRedirect_pb2 import AuthRedirect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from chunav_dashboard.gate.downloads import Downloads
from chunav_dashboard.gate.forms import SIGN_IN, Forms
from chunav_store.database import Database, DatabaseUnavailable

# Streamlit copies these into `st.user`, and resumes a session only for the same values.
USER_HEADERS = {"x-chunav-name": "name", "x-chunav-role": "role"}
_PUBLIC = ("/_stcore/health", "/_stcore/host-config", "/favicon.png")
_PUBLIC_FOLDER = "/static/"  # Streamlit's own scripts and fonts
# The browser goes to this address, and the empty one is the page that it is on.
_RELOAD = ForwardMsg(auth_redirect=AuthRedirect(url="")).SerializeToString()


class Door:
    """ASGI middleware. Checks in a page's script cover neither downloads nor fragments."""

    def __init__(self, app: ASGIApp, database: Database, sign_in_lasts: timedelta) -> None:
        self._app = app
        self._forms = Forms(database, sign_in_lasts)
        self._downloads = Downloads()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await self._converse(HTTPConnection(scope), receive, send)
        else:
            try:
                answer = await self._answer(Request(scope, receive))
            except DatabaseUnavailable:
                answer = PlainTextResponse("The database is not answering. Try again soon.", 503)
            await answer(scope, receive, send)

    async def _answer(self, request: Request) -> ASGIApp:
        path = request.scope["path"]
        if form := await self._forms.answer(request):
            return form
        if request.method not in ("GET", "HEAD"):  # no page takes an upload
            return PlainTextResponse("Method not allowed.", 405, {"allow": "GET, HEAD"})
        if path in _PUBLIC or path.startswith(_PUBLIC_FOLDER):
            return self._app
        visitor = await self._forms.visitor(request)
        if visitor is None:
            if "text/html" not in request.headers.get("accept", ""):
                return PlainTextResponse("Sign in first.", 401)
            wanted = f"{quote(path)}?{request.url.query}".removesuffix("?")
            return RedirectResponse(f"{SIGN_IN}?{urlencode({'next': wanted})}", 303)
        if not self._downloads.allows(visitor, path):
            return PlainTextResponse("This download was not made for you.", 403)
        return self._app

    async def _converse(self, socket: HTTPConnection, receive: Receive, send: Send) -> None:
        """Checks the sign-in at every message. If it has changed, the page reloads itself."""
        try:
            visitor = await self._forms.visitor(socket)
        except DatabaseUnavailable:
            return await send({"type": "websocket.close"})  # the page keeps trying
        if visitor is None:
            protocol = next(iter(socket.scope["subprotocols"]), None)
            await send({"type": "websocket.accept", "subprotocol": protocol})
            await send({"type": "websocket.send", "bytes": _RELOAD})
            return await send({"type": "websocket.close"})

        async def receive_checked() -> Message:
            message = await receive()
            try:
                if "bytes" not in message or await self._forms.visitor(socket) == visitor:
                    return message
            except DatabaseUnavailable:
                return message  # the page can read nothing either, and says so
            await send({"type": "websocket.send", "bytes": _RELOAD})
            return {"type": "websocket.disconnect", "code": 1008}

        async def send_noted(message: Message) -> None:
            self._downloads.note(visitor, message.get("bytes") or b"")
            await send(message)

        headers = MutableHeaders(scope=socket.scope)
        for header, field in USER_HEADERS.items():
            headers[header] = quote(getattr(visitor, field))  # replaces any that the browser sent
        return await self._app(socket.scope, receive_checked, send_noted)
