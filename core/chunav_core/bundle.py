"""The evidence bundle's format: a ZIP of files, and a manifest of their SHA-256 hashes."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from hashlib import file_digest, sha256
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec

from chunav_core.errors import ChunavError

FORMAT, VERSION = "chunav-evidence", 1
MANIFEST = "manifest.json"
MEANING = (
    "A bundle that passes is exactly what its manifest lists. Anyone who changes a file can "
    "rewrite the manifest too, so this shows that nothing was changed only if the fingerprint "
    "matches one that was written down, or sent to someone else, when the bundle was made. "
    "A hash does not prove that a post was ever published, who wrote it, when it was collected, "
    "or that it is hate speech."
)
_LARGEST = 8 * 2**30  # bytes, unpacked
_LARGEST_MANIFEST = 2**26


class _Header(msgspec.Struct):
    format: str
    version: int


class _Manifest(_Header):
    files: dict[str, str]


class Check(NamedTuple):
    fingerprint: str
    files: int
    faults: list[tuple[str, str]]  # a file's name, and what is wrong with it


class _Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], Any] | None  # None for a link, a device or the like


def write_bundle(
    stream: IO[bytes], about: Mapping[str, Any], files: Iterable[tuple[str, bytes]]
) -> str:
    """Returns the fingerprint, which is the SHA-256 of the manifest."""
    hashes = {}
    with ZipFile(stream, "w", ZIP_DEFLATED) as archive:
        for name, content in files:
            archive.writestr(name, content)
            hashes[name] = sha256(content).hexdigest()
        manifest = as_json({"format": FORMAT, "version": VERSION, **about, "files": hashes})
        archive.writestr(MANIFEST, manifest)
    return sha256(manifest).hexdigest()


def as_json(value: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def verify_bundle(path: Path) -> Check:
    """Compare a bundle, or the folder that it was unpacked to, with its manifest."""
    try:
        with _members(path) as members:
            if sum(member.size for member in members) > _LARGEST:
                raise ChunavError(f"{path} holds more than a bundle may (8 GB)")
            manifest, listed = _manifest(path, members)
            copies = Counter(member.name for member in members)
            faults = dict.fromkeys(listed.keys() - copies.keys(), "missing")
            for member in members:
                if copies[member.name] > 1:
                    faults[member.name] = "present more than once"
                elif member.name in listed and _hash(member) != listed[member.name]:
                    faults[member.name] = "changed"
                elif member.name not in listed and member.name != MANIFEST:
                    faults[member.name] = "added"
    except OSError as error:
        raise ChunavError(f"cannot read {error.filename or path}: {error.strerror}") from None
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        cause = str(error)[:200]  # which may quote much of the file
        raise ChunavError(f"{path} is damaged, or is not an evidence bundle: {cause}") from None
    return Check(sha256(manifest).hexdigest(), len(listed), sorted(faults.items()))


@contextmanager
def _members(path: Path) -> Iterator[list[_Member]]:
    if path.is_dir():
        (path / MANIFEST).stat()  # before walking what may be any folder
        yield [
            _Member(
                file.relative_to(path).as_posix(),
                file.lstat().st_size,
                partial(file.open, "rb") if file.is_file() and not file.is_symlink() else None,
            )
            for file in path.rglob("*")
            if file.is_symlink() or not file.is_dir()
        ]
        return
    with ZipFile(path) as archive:
        entries = [entry for entry in archive.infolist() if entry.file_size or not entry.is_dir()]
        # Python unpacks the other methods with no limit on memory.
        if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
            raise BadZipFile("it was packed again with another compression; unpack it first")
        yield [_Member(e.filename, e.file_size, partial(archive.open, e)) for e in entries]


def _manifest(path: Path, members: list[_Member]) -> tuple[bytes, dict[str, str]]:
    found = next((member for member in members if member.name == MANIFEST), None)
    if not (found and found.open):
        raise ChunavError(f"{path} has no {MANIFEST} at its top, so nothing in it can be checked")
    with found.open() as file:
        content = file.read(_LARGEST_MANIFEST)
    try:
        header = msgspec.json.decode(content, type=_Header)
        if header.format == FORMAT and header.version > VERSION:
            raise ChunavError(f"{path} has format {header.version}; it needs a newer Chunav Watch")
        if header == _Header(FORMAT, VERSION) and len(content) == found.size:
            return content, msgspec.json.decode(content, type=_Manifest).files
    except msgspec.DecodeError as error:
        raise ChunavError(f"{path}: {MANIFEST} has been changed: {error}") from None
    raise ChunavError(f"{path}: {MANIFEST} is not that of an evidence bundle")


def _hash(member: _Member) -> str | None:
    if member.open is None:
        return None
    try:
        with member.open() as file:
            return file_digest(file, "sha256").hexdigest()
    except (BadZipFile, zlib.error):
        return None
