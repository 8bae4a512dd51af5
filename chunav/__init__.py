"""Chunav Watch: a streaming monitor of hate speech in Indian election posts."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chunav.frames import export, messages, posts, query
    from chunav_core.errors import ChunavError

__all__ = ["ChunavError", "export", "messages", "posts", "query"]


def __getattr__(name: str) -> Any:
    """The Python API is loaded on first use, so that the command starts quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'chunav' has no attribute {name!r}")
    from chunav import frames

    return getattr(frames, name)


def __dir__() -> list[str]:
    return __all__
