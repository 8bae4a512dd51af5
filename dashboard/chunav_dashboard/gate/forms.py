"""Signing in and out, and changing one's password: plain forms, which can set a cookie."""

import re
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qsl

from anyio import CapacityLimiter, to_thread
from starlette.requests import HTTPConnection, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from chunav_core.errors import ChunavError
from chunav_core.roles import Visitor
from chunav_dashboard.gate.form_pages import password_page, sign_in_page
from chunav_store.access import accounts, sign_ins
from chunav_store.access.attempts import TooManyAttempts
from chunav_store.database import Database, DatabaseUnavailable

SIGN_IN, SIGN_OUT, PASSWORD = "/sign-in", "/sign-out", "/password"
COOKIE = "chunav_sign_in"
_LARGEST_FORM = 16_384
_OWN_PAGE = re.compile(r"/(?![/\\])[!-~]*")  # browsers read //x and /\x as another site


class Forms:
    def __init__(self, database: Database, sign_in_lasts: timedelta) -> None:
        self._database, self._lasts = database, sign_in_lasts
        self._hashing = CapacityLimiter(2)  # each password takes 64 MiB to check

    async def visitor(self, request: HTTPConnection) -> Visitor | None:
        if not (secret := request.cookies.get(COOKIE)):
            return None
        now = datetime.now(UTC)
        return await to_thread.run_sync(sign_ins.signed_in, self._database, secret, now)

    async def answer(self, request: Request) -> Response | None:
        """None if the request is not for a form."""
        handlers = {SIGN_IN: self._sign_in, SIGN_OUT: self._sign_out, PASSWORD: self._password}
        if not (handler := handlers.get(request.scope["path"])):
            return None
        visitor = await self.visitor(request)
        if request.method != "POST":
            return await to_thread.run_sync(handler, request, visitor, None)
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > _LARGEST_FORM:
                return PlainTextResponse("The form is too large.", 413)
        form = dict(parse_qsl(body.decode(errors="replace")))
        return await to_thread.run_sync(handler, request, visitor, form, limiter=self._hashing)

    def _sign_in(
        self, request: Request, visitor: Visitor | None, form: dict[str, str] | None
    ) -> Response:
        wanted = request.query_params.get("next", "")
        wanted = wanted if _OWN_PAGE.fullmatch(wanted) else "/"
        if form is None:
            if visitor:
                return RedirectResponse(wanted, 303)
            return sign_in_page(nobody_yet=not accounts.all_users(self._database))
        name = form.get("name", "")
        try:
            return self._admit(request, name, form.get("password", ""), wanted)
        except ChunavError as error:
            return sign_in_page(name, str(error), _status(error))

    def _sign_out(
        self, request: Request, visitor: Visitor | None, form: dict[str, str] | None
    ) -> Response:
        response = RedirectResponse(SIGN_IN, 303)
        if visitor and form is not None:  # a link on another site must not sign anyone out
            sign_ins.sign_out(self._database, request.cookies[COOKIE])
            response.delete_cookie(COOKIE)
        return response

    def _password(
        self, request: Request, visitor: Visitor | None, form: dict[str, str] | None
    ) -> Response:
        if visitor is None:
            return RedirectResponse(f"{SIGN_IN}?next={PASSWORD}", 303)
        if form is None:
            return password_page(visitor.name)
        old, new, again = (form.get(field, "") for field in ("password", "new", "again"))
        try:
            if new != again:
                raise ChunavError("the two new passwords differ")
            now = datetime.now(UTC)
            sign_ins.check_password(self._database, visitor.name, old, _address(request), now)
            accounts.set_password(self._database, visitor.name, new)
            return self._admit(request, visitor.name, new, "/")
        except ChunavError as error:
            return password_page(visitor.name, str(error), _status(error))

    def _admit(self, request: Request, name: str, password: str, wanted: str) -> Response:
        secret = sign_ins.sign_in(
            self._database, name, password, _address(request), datetime.now(UTC), self._lasts
        )
        response = RedirectResponse(wanted, 303)
        response.set_cookie(
            COOKIE,
            secret,
            max_age=int(self._lasts.total_seconds()),
            httponly=True,
            samesite="lax",  # "strict" would not be sent with an alert's link
            # The browser knows whether a proxy gave it TLS.
            secure=request.headers.get("origin", request.url.scheme).startswith("https"),
        )
        return response


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def _status(error: ChunavError) -> int:
    if isinstance(error, DatabaseUnavailable):
        raise error  # its message names the database, which is not for strangers
    return 429 if isinstance(error, TooManyAttempts) else 400
