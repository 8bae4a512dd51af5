"""Who is asking, and what they may see."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import Annotated

from anyio import Semaphore, to_thread
from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from chunav.http_api.limits import AT_ONCE, Pace
from chunav_core.campaign import Campaign
from chunav_core.roles import LOCAL, Visitor
from chunav_store.access.tokens import token_holder
from chunav_store.database import Database

_bearer = HTTPBearer(auto_error=False, description="From `chunav token add NAME`.")


class Service:
    """What all requests share."""

    def __init__(self, database: Database, campaign: Campaign, *, tokens: bool) -> None:
        self.database, self.campaign, self.tokens = database, campaign, tokens
        self.pace, self.turns = Pace(), Semaphore(AT_ONCE)


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service)]


async def admit(
    request: Request,
    service: Served,
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> AsyncIterator[Visitor]:
    """The caller, once it is their turn. A token is checked even where none is needed."""
    caller = None if service.tokens or "authorization" in request.headers else LOCAL
    if given:
        now = datetime.now(UTC)
        caller = await to_thread.run_sync(token_holder, service.database, given.credentials, now)
    if caller is None:
        cause = "the token is wrong, expired or removed" if given else "a token is needed"
        how = "send `Authorization: Bearer TOKEN`, with one from `chunav token add NAME`"
        raise HTTPException(401, f"{cause}; {how}", {"www-authenticate": "Bearer"})
    service.pace.count(caller.name)
    async with service.turns:
        yield caller


ADMITTED = Depends(admit, scope="function")  # a slow download does not keep its turn
Caller = Annotated[Visitor, ADMITTED]
