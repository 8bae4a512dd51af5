from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest

from chunav_store.review.evidence import build_bundle
from chunav_store.writing.retention import purge
from tests.support.posts import write_batch
from tests.support.reviews import delete, tables_with

PASTED = "canary they are all thieves and should be thrown out of this town before the vote"


def texts_of(desk, kind):
    stream = BytesIO()
    made = build_bundle(desk.database, stream, by="asha", incident=desk.incidents(kind)[0].id)
    with ZipFile(stream) as archive:
        names = [name for name in archive.namelist() if name.endswith(".txt")]
        return [archive.read(name).decode() for name in names], made.left_out


def raise_two(desk):
    accounts = desk.campaign.alerts.copy_accounts
    for n in range(accounts):
        desk.post(hate=True, text=PASTED, author=f"canary{n}", state="IN-PB")
    desk.post(text="canary booth capturing", author="canary", state="IN-BR")
    desk.run()
    return accounts


def test_a_bundle_has_the_posts_of_its_incident_and_no_others(desk):
    accounts = raise_two(desk)
    desk.post(text="booth capturing elsewhere", state="IN-UP")
    desk.post(3, hate=True, state="IN-BR")
    desk.run(1)
    delete(desk.database, 0)
    assert texts_of(desk, "watch") == (["canary booth capturing"], 0)
    assert texts_of(desk, "copies") == ([PASTED] * (accounts - 1), 1)


def test_a_spikes_bundle_has_the_flagged_posts_that_it_counted(desk):
    usual = []
    for _ in range(8 * 12):
        usual += desk.make(19, state="IN-BR") + desk.make(hate=True, state="IN-BR")
        desk.now += timedelta(minutes=5)
    write_batch(desk.database, usual)
    surge = []
    for _ in range(3):
        flagged = desk.make(20, hate=True, state="IN-BR")
        write_batch(desk.database, flagged + desk.make(20, state="IN-BR"))
        desk.post(hate=True, state="IN-UP")
        desk.run(5)
        surge += flagged
    assert sorted(texts_of(desk, "spike")[0]) == sorted(one.post.text for one in surge)


@pytest.mark.parametrize("how", ["deleted", "purged"])
def test_an_erased_post_leaves_no_copy_in_alerts_that_were_sent(desk, how):
    accounts = raise_two(desk)
    assert sum("canary" in str(message) for message in desk.heard()) == 2
    if how == "deleted":
        delete(desk.database, *range(accounts + 1))
    else:
        purge(desk.database, desk.now)
    assert tables_with(desk.database, "canary") == set()
