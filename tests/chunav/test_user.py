import json
from datetime import UTC, datetime, timedelta

import pytest

from chunav_core.roles import Visitor
from chunav_store.access.sign_ins import WrongPassword, sign_in, signed_in
from chunav_store.database import Database


def test_an_account_from_start_to_end(chunav, tmp_path):
    added = chunav("user", "add", "Asha", "--role", "Admin", stdin=" spaces count too \r\n")
    assert added.stdout == "" and "Added asha as admin" in added.stderr
    database, now = Database(f"sqlite:///{tmp_path}/chunav.db"), datetime.now(UTC)

    def attempt(password):
        return sign_in(database, "asha", password, "", now, timedelta(hours=1))

    secret = attempt(" spaces count too ")
    chunav("user", "role", "asha", "reviewer")
    assert signed_in(database, secret, now) == Visitor("asha", "reviewer")
    listed = json.loads(chunav("user", "list", "--format", "jsonl").stdout)
    assert listed["role"] == "reviewer" and listed["signed_in_at"].endswith("+05:30")
    invented = chunav("user", "password", "asha", "--generate").stdout.strip()
    secret = attempt(invented)
    chunav("user", "sign-out", "asha")
    assert signed_in(database, secret, now) is None
    assert "already a user" in chunav.fails("user", "add", "ASHA", "--generate")
    chunav("user", "remove", "asha")
    with pytest.raises(WrongPassword):
        attempt(invented)
    assert "no user named asha" in chunav.fails("user", "unlock", "asha")


@pytest.mark.parametrize(("typed", "cause"), [("", "--generate"), ("short\n", "12 to 256")])
def test_a_poor_password_is_refused(chunav, typed, cause):
    done = chunav("user", "add", "asha", stdin=typed, check=False)
    assert done.returncode == 1 and cause in done.stderr
