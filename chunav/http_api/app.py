"""The application: its routes, its documentation and its errors."""

import logging
from importlib.metadata import version

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi_offline import FastAPIOffline
from pydantic import BaseModel

from chunav.http_api.callers import Service
from chunav.http_api.routes import router
from chunav_core.errors import ChunavError
from chunav_store.database import DatabaseUnavailable

_log = logging.getLogger(__name__)
_ERRORS = {
    400: "A parameter is unknown or wrong, or the answer would pass a limit.",
    401: "The token is missing, wrong, expired or removed.",
    403: "The token's role is too low.",
    429: "Too many requests. Wait for `Retry-After` seconds.",
    "default": "Another failure, such as a database that is not answering.",
}


class Error(BaseModel):
    detail: str


def create_app(service: Service) -> FastAPI:
    app = FastAPIOffline(
        title="Chunav Watch",
        version=version("chunav-watch"),
        description="Read-only. A list can be given as `state=a&state=b` or as `state=a,b`.",
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},  # which is a service on the internet
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={ChunavError: _refuse, RequestValidationError: _refuse_parameter},
    )
    app.state.service = service
    errors = {status: {"model": Error, "description": text} for status, text in _ERRORS.items()}
    app.include_router(router, responses=errors)  # type: ignore[arg-type]

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Whether the server is up. It needs no token."""
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    async def home() -> RedirectResponse:
        return RedirectResponse("/docs")

    return app


async def _refuse(_: Request, error: ChunavError) -> JSONResponse:
    if isinstance(error, DatabaseUnavailable):
        _log.warning("%s", error)  # it names the database, which is not for callers
        return JSONResponse({"detail": "the database is not answering; try again soon"}, 503)
    return JSONResponse({"detail": str(error)}, 400)


async def _refuse_parameter(_: Request, error: RequestValidationError) -> JSONResponse:
    first = error.errors()[0]
    cause = "no such parameter" if first["type"] == "extra_forbidden" else first["msg"]
    return JSONResponse({"detail": f"`{first['loc'][1]}`: {cause}"}, 400)
