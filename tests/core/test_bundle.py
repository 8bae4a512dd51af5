import json
from hashlib import sha256
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunav_core.bundle import verify_bundle, write_bundle
from chunav_core.errors import ChunavError

FILES = {"posts/1.txt": "वोट\r\n".encode(), "posts/2.txt": b"two"}


@pytest.fixture
def bundle(tmp_path):
    with (tmp_path / "b.zip").open("wb") as file:
        write_bundle(file, {"bundle": 1}, FILES.items())
    return tmp_path / "b.zip"


@pytest.fixture
def folder(bundle):
    with ZipFile(bundle) as archive:
        archive.extractall(bundle.parent / "b")
    return bundle.parent / "b"


def repack(folder):
    with ZipFile(folder.parent / "again.zip", "w") as archive:
        for path in folder.rglob("*"):
            archive.write(path, path.relative_to(folder))
    return folder.parent / "again.zip"


def test_it_passes_packed_unpacked_and_packed_again(bundle, folder):
    fingerprint = sha256((folder / "manifest.json").read_bytes()).hexdigest()
    for path in (bundle, folder, repack(folder)):
        assert verify_bundle(path) == (fingerprint, 2, [])


def test_a_changed_a_missing_and_an_added_file_are_each_named(folder):
    (folder / "posts/1.txt").write_bytes("वोट\n".encode())
    (folder / "posts/2.txt").rename(folder / "posts/.3.txt")
    faults = [("posts/.3.txt", "added"), ("posts/1.txt", "changed"), ("posts/2.txt", "missing")]
    assert verify_bundle(folder).faults == verify_bundle(repack(folder)).faults == faults


@pytest.mark.parametrize("name", ["posts/2.txt", "manifest.json"])
def test_a_second_file_of_one_name_is_caught(bundle, name):
    with ZipFile(bundle, "a") as archive, pytest.warns(UserWarning, match="Duplicate"):
        archive.writestr(name, "other")
    assert verify_bundle(bundle).faults == [(name, "present more than once")]


def test_a_link_is_not_the_file(folder):
    (folder / "posts/2.txt").rename(folder.parent / "elsewhere")
    (folder / "posts/2.txt").symlink_to(folder.parent / "elsewhere")
    assert verify_bundle(folder).faults == [("posts/2.txt", "changed")]


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        (json.dumps({"format": "chunav-evidence", "version": 2}), "newer Chunav Watch"),
        (json.dumps({"format": "other", "version": 1}), "not that of an evidence bundle"),
        ("{", "has been changed"),
        ('{"a":' + "[" * 100_000, "damaged|changed"),
    ],
    ids=["newer", "other", "cut", "deep"],
)
def test_a_manifest_that_cannot_be_used_is_explained(folder, manifest, cause):
    (folder / "manifest.json").write_text(manifest)
    with pytest.raises(ChunavError, match=cause):
        verify_bundle(folder)


@given(st.data())
def test_a_damaged_byte_is_reported_unless_no_file_is_affected(bundle, data):
    content = bytearray(bundle.read_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
    damaged = bundle.with_name("damaged.zip")
    damaged.write_bytes(content)
    try:
        check = verify_bundle(damaged)
    except ChunavError:
        return
    if not check.faults:
        with ZipFile(damaged) as archive:
            assert {name: archive.read(name) for name in FILES} == FILES
