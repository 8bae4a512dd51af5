"""Names, passwords and random secrets, and the forms in which they are stored."""

import hashlib
import secrets
import unicodedata

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from chunav_core.errors import ChunavError
from chunav_core.roles import LOCAL

SHORTEST_PASSWORD, LONGEST_PASSWORD = 12, 256
LONGEST_NAME = 64
_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"
_hasher = PasswordHasher()  # Argon2id, with RFC 9106's parameters for 64 MiB


def fold_name(typed: str) -> str:
    """Phones capitalise the first letter and add a space, and neither makes another name."""
    return unicodedata.normalize("NFKC", typed).strip().casefold()


def is_name(name: str) -> bool:
    return (
        name[:1].isalnum()
        and len(name) <= LONGEST_NAME
        and all(unicodedata.category(c)[0] in "LMN" or c in "._-@+" for c in name)
    )


def parse_name(typed: str) -> str:
    name = fold_name(typed)
    if not is_name(name):
        raise ChunavError(
            f"a name is up to {LONGEST_NAME} letters, digits and . _ - @ +, with no spaces, "
            "and starts with a letter or digit"
        )
    if name == LOCAL.name:
        raise ChunavError(f"the name {name} is kept for whoever needs no sign-in")
    return name


def hash_password(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise ChunavError(
            f"a password must have {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters"
        )
    return _hasher.hash(_encode(password))


def password_matches(stored: str | None, password: str) -> bool:
    """Takes as long with nothing stored, so that the time does not tell which names exist."""
    if stored is None:
        _hasher.hash(_encode(password))
        return False
    try:
        return _hasher.verify(stored, _encode(password))
    except VerificationError:
        return False


def invent_password() -> str:
    """79 bits, easy to read out and to type on a phone."""
    return "-".join("".join(secrets.choice(_UNMISTAKABLE) for _ in range(4)) for _ in range(4))


def invent_secret() -> str:
    return secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    """A quick hash is enough for 256 random bits."""
    return hashlib.sha256(_encode(secret)).hexdigest()


def _encode(text: str) -> bytes:
    # Keyboards differ in how they compose a letter such as क़.
    return unicodedata.normalize("NFKC", text).encode(errors="replace")
