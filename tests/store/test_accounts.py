from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from argon2 import PasswordHasher, profiles

from chunav_core.errors import ChunavError
from chunav_core.roles import Visitor
from chunav_store.access import accounts, attempts, credentials, tokens
from chunav_store.access.attempts import TooManyAttempts, count_attempt
from chunav_store.access.sign_ins import WrongPassword, sign_in, sign_out, signed_in
from chunav_store.schema import accounts as tables
from tests.support.posts import NOON

PASSWORD, HOUR = "long enough, surely", timedelta(hours=1)
ASHA = Visitor("asha", "reviewer")


@pytest.fixture
def attempt(database, monkeypatch):
    monkeypatch.setattr(credentials, "_hasher", PasswordHasher.from_parameters(profiles.CHEAPEST))
    accounts.add_user(database, "Asha", "reviewer", PASSWORD)

    def attempt(password=PASSWORD, name="asha", address="here", now=NOON):
        return sign_in(database, name, password, address, now, HOUR)

    return attempt


def test_a_sign_in_lasts_until_it_expires_or_is_ended(database, attempt):
    phone, laptop = attempt(name=" ASHA "), attempt()
    assert signed_in(database, phone, NOON + HOUR - timedelta(seconds=1)) == ASHA
    assert signed_in(database, phone, NOON + HOUR) is None
    sign_out(database, phone)
    assert signed_in(database, phone, NOON) is None
    accounts.set_role(database, "asha", "viewer")
    assert signed_in(database, laptop, NOON) == Visitor("asha", "viewer")
    assert accounts.all_users(database)[0].signed_in_at == NOON


@pytest.mark.parametrize("how", ["remove", "reset", "sign out"])
def test_an_admin_ends_one_persons_sign_ins_for_good(database, attempt, how):
    accounts.add_user(database, "कविता", "viewer", PASSWORD)
    hers, anothers = attempt(), attempt(name="कविता")
    if how == "remove":
        accounts.remove_user(database, "asha")
        accounts.add_user(database, "asha", "admin", PASSWORD)
    elif how == "reset":
        accounts.set_password(database, "asha", "another password")
    else:
        accounts.sign_out_everywhere(database, "asha")
    assert signed_in(database, hers, NOON) is None
    assert signed_in(database, anothers, NOON) == Visitor("कविता", "viewer")


@pytest.mark.parametrize("name", ["asha", "nobody", "a\x00b"])
def test_guessing_is_limited_alike_for_any_name(attempt, name):
    for _ in range(attempts.MOST_FOR_A_PAIR):
        with pytest.raises(WrongPassword):
            attempt("a guess", name)
    with pytest.raises(TooManyAttempts):
        attempt(PASSWORD, name, now=NOON + attempts.WINDOW / 2)
    assert attempt(address="elsewhere")
    assert attempt(now=NOON + attempts.WINDOW)


@pytest.mark.parametrize("varied", ["name", "address"])
def test_guessing_is_limited_across_names_and_addresses(database, attempt, varied):
    for n in range(attempts.MOST_FOR_A_NAME_OR_ADDRESS):
        count_attempt(database, **{"name": "asha", "address": "here", varied: str(n)}, now=NOON)
    with pytest.raises(TooManyAttempts):
        attempt()


def test_attempts_made_at_once_share_the_limit_and_an_admin_lifts_it(database, attempt):
    with ThreadPoolExecutor(8) as pool:
        errors = [f.exception() for f in [pool.submit(attempt, "a guess") for _ in range(20)]]
    assert {type(error) for error in errors} <= {WrongPassword, TooManyAttempts}
    assert sum(isinstance(e, WrongPassword) for e in errors) <= attempts.MOST_FOR_A_PAIR
    accounts.unlock(database, "asha")
    assert all(attempt() for _ in range(attempts.MOST_FOR_A_PAIR + 1))


def test_a_token_lasts_until_it_expires_or_is_removed(database):
    secret = tokens.add_token(database, "Desk", "viewer", NOON, HOUR)
    assert tokens.token_holder(database, secret, NOON) == Visitor("desk", "viewer")
    assert tokens.token_holder(database, secret, NOON + HOUR) is None
    with pytest.raises(ChunavError, match="already a token"):
        tokens.add_token(database, "desk", "reviewer", NOON, HOUR)
    tokens.remove_token(database, "desk")
    assert tokens.token_holder(database, secret, NOON) is None


def test_no_secret_is_stored(database, attempt):
    secrets = [PASSWORD, attempt(), tokens.add_token(database, "desk", "viewer", NOON, HOUR)]
    with pytest.raises(WrongPassword):
        attempt(name=PASSWORD)
    kept = (tables.users, tables.sign_ins, tables.failed_sign_ins, tables.tokens)
    stored = str([[tuple(row) for row in database.rows(table.select())] for table in kept])
    assert "$argon2id$" in stored and not any(secret in stored for secret in secrets)


def test_a_password_matches_however_the_keyboard_composes_it():
    stored = credentials.hash_password("\u0958ानून का राज हो")
    assert credentials.password_matches(stored, "\u0915\u093cानून का राज हो")


@pytest.mark.parametrize("name", ["", "two words", "-x", "<b>", "a\x00", "x" * 65, "Local"])
def test_some_names_are_refused(name):
    with pytest.raises(ChunavError):
        credentials.parse_name(name)


def test_a_token_follows_its_owners_role_and_ends_with_their_account(database):
    accounts.add_user(database, "bala", "reviewer", PASSWORD)
    owners = {"Bala": None, "laptop": "BALA", "newsroom": None}
    secrets = [tokens.add_token(database, n, "reviewer", NOON, HOUR, o) for n, o in owners.items()]

    def roles():
        holders = (tokens.token_holder(database, secret, NOON) for secret in secrets)
        return [holder and holder.role for holder in holders]

    accounts.set_role(database, "bala", "viewer")
    assert roles() == ["viewer", "viewer", "reviewer"]
    with pytest.raises(ChunavError, match="bala is a viewer"):
        tokens.add_token(database, "phone", "reviewer", NOON, HOUR, "bala")
    accounts.remove_user(database, "bala")
    assert roles() == [None, None, "reviewer"]
    with pytest.raises(ChunavError, match="no user named bala"):
        tokens.add_token(database, "phone", "viewer", NOON, HOUR, "bala")


def test_a_token_made_before_its_user_follows_them_too(database):
    secret = tokens.add_token(database, "bala", "reviewer", NOON, HOUR)
    accounts.add_user(database, "Bala", "reviewer", PASSWORD)
    accounts.set_role(database, "bala", "viewer")
    assert tokens.token_holder(database, secret, NOON) == Visitor("bala", "viewer")
    accounts.remove_user(database, "bala")
    assert tokens.token_holder(database, secret, NOON) is None
