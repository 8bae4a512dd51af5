"""Telethon, which is an extra: its client, its login and its errors."""

import asyncio
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from chunav_core.errors import ChunavError
from chunav_ingest.sources.secrets import TELEGRAM_HASH, TELEGRAM_ID, TELEGRAM_SESSION, secret
from chunav_ingest.sources.source import Trouble

LOG_IN = "run `chunav telegram login`"


def make_client(server: str, session: str = "") -> Any:
    """A client that is not yet connected, and keeps its login in memory alone."""
    try:
        from telethon import TelegramClient
        from telethon.sessions import StringSession
    except ImportError:
        raise ChunavError("Telegram needs, in the checkout: pip install '.[telegram]'") from None
    logging.getLogger("telethon").setLevel(logging.CRITICAL)  # failures reach us as exceptions
    if not secret(TELEGRAM_ID).isdigit():
        raise ChunavError(f"{TELEGRAM_ID} must be a number")
    try:
        login = StringSession(session)
    except Exception:
        raise ChunavError(f"{TELEGRAM_SESSION} is damaged; {LOG_IN}") from None
    if server:
        host, _, port = server.rpartition(":")
        login.set_dc(login.dc_id or 2, host, int(port))
    api_id, api_hash = int(secret(TELEGRAM_ID)), secret(TELEGRAM_HASH)
    # Waiting and trying again are left to the caller, which can be stopped meanwhile.
    patience = {"flood_sleep_threshold": 0, "connection_retries": 0, "retry_delay": 0}
    return TelegramClient(login, api_id, api_hash, receive_updates=False, **patience)


def log_in(server: str, ask: Callable[[str, bool], str]) -> str:
    """A new session. `ask` takes a question, and whether to hide the answer."""
    client = make_client(server)

    async def sign_in() -> str:
        try:
            await client.start(
                phone=lambda: ask("Phone number, with +91", False),
                code_callback=lambda: ask("The code that Telegram sent", False),
                password=lambda: ask("Two-step password", True),
            )
            return str(client.session.save())
        finally:
            await client.disconnect()

    with explained(), redirect_stdout(sys.stderr):  # Telethon prints a greeting
        return asyncio.run(sign_in())


@contextmanager
def explained() -> Iterator[None]:
    """Only a Trouble with a status leaves other channels worth trying."""
    from telethon.errors import FloodWaitError, RPCError, TypeNotFoundError

    try:
        yield
    except FloodWaitError as error:
        raise Trouble(
            f"Telegram asks for a wait of {error.seconds} s", wait=error.seconds
        ) from None
    except TypeNotFoundError:  # whose message quotes the reply
        raise Trouble("Telethon cannot read Telegram's reply; upgrade it", 502) from None
    except (RPCError, ValueError, RuntimeError) as error:
        raise Trouble(str(error), 400) from None
    except (OSError, EOFError) as error:
        raise Trouble(f"no connection to Telegram: {str(error) or 'it went silent'}") from None
