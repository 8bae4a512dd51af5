from datetime import timedelta

import pytest
import sqlalchemy as sa

from chunav_core.post import UNDATED, Deletion
from chunav_store.alerts.health import forget_workers, report_lag
from chunav_store.alerts.incidents import Alarm, acknowledge, silence
from chunav_store.alerts.outbox import claim, unsent
from chunav_store.schema.alerts import alert_checks, open_alarms
from chunav_store.schema.posts import posts
from chunav_store.sources import Health, save_source, set_active
from chunav_store.writing.posts import apply_batch
from chunav_stream.alerts.incidents import reconcile
from tests.support.posts import judged, write_batch

CALL = "Go there tonight and burn their houses"
SLOGAN = "Those people are termites and must be thrown out of this town for good"


def test_a_call_to_violence_is_told_at_once_and_more_are_gathered(desk):
    desk.post(text=CALL, state="IN-BR")
    desk.post(text=CALL, created_at=desk.now - timedelta(days=365))
    desk.post(text="Booth capturing in ward 5", state="IN-TN")
    desk.run()
    assert [m["title"] for m in desk.heard()] == [
        "Possible call to violence in Bihar (incident 1)",
        "Watch phrase in Tamil Nadu (incident 2)",
    ]
    assert CALL in desk.heard("BIHAR")[0]["body"]
    acknowledge(desk.database, 1, "Asha")
    for _ in range(3):
        desk.post(10, text=CALL, state="IN-BR")
        desk.run(1)
    assert len(desk.heard("BIHAR")) == 1
    desk.run(10)
    assert desk.heard("BIHAR")[1]["body"].startswith("31 posts from 31 accounts.")
    desk.run(49)
    desk.run(15)
    assert len(desk.heard("BIHAR")) == 2
    assert [(i.status(desk.now), i.lead.posts) for i in desk.incidents("violence")] == [
        ("resolved", 31)
    ]


def test_a_post_that_commits_out_of_order_is_still_read(desk):
    desk.post(text=CALL)
    desk.post()
    with desk.database.transaction() as connection:
        slow = connection.execute(posts.delete().filter_by(text=CALL).returning(posts)).one()
    desk.run()
    assert desk.incidents() == []
    with desk.database.transaction() as connection:
        connection.execute(posts.insert().values(slow._asdict()))
    desk.restart()
    desk.run(1)
    assert desk.events() == [(1, "opened")]


def test_a_backlog_is_read_to_its_end(desk, monkeypatch):
    monkeypatch.setattr("chunav_store.alerts.phrase_hits.PAGE", 4)
    desk.post(17)
    desk.post(text=CALL)
    desk.run()
    assert desk.events() == [(1, "opened")]


def test_messages_past_the_hourly_limit_wait_and_hold_up_no_other_kind(desk):
    for state in ("IN-AP", "IN-AS", "IN-GA", "IN-KA", "IN-KL"):
        desk.post(text="booth capture", state=state)
    desk.run()
    desk.post(text=CALL)
    desk.run(1)
    assert [id for id, _ in desk.events()] == [1, 2, 3, 6]
    desk.run(60)
    assert [id for id, _ in desk.events()] == [1, 2, 3, 6, 4, 5]


def test_copies_need_many_accounts_and_a_flag(desk):
    for spelling in ("one", "One", "@one"):
        desk.post(10, text=SLOGAN, hate=True, author=spelling, state="IN-BR")
    desk.post(30, text=SLOGAN, hate=True, repost_of="1")
    desk.post(30, text="Please go out and vote today, whoever you may vote for")
    desk.run()
    assert desk.incidents() == []
    desk.post(9, text=SLOGAN, hate=True, state="IN-BR")
    desk.run()
    [message] = desk.heard("BIHAR")
    assert message["body"].startswith("39 posts from 10 accounts.")


def test_a_silent_source_opens_and_resolves(desk):
    set_active(desk.database, ["x", "gone"])
    set_active(desk.database, ["x"])
    save_source(desk.database, "x", Health(desk.now, desk.now, "the token was refused"))
    desk.run(14)
    assert desk.incidents() == []
    desk.run(2)
    assert "the token was refused" in desk.heard("OPS")[0]["body"]
    save_source(desk.database, "x", Health(desk.now, desk.now))
    desk.run(10)
    assert desk.events("OPS") == desk.events("BIHAR") == [(1, "opened"), (1, "resolved")]
    save_source(desk.database, "x", Health(desk.now + timedelta(hours=7), desk.now))
    desk.run(7 * 60)
    assert desk.heard("OPS")[2]["title"] == "The source x has sent no posts (incident 2)"


def test_workers_that_lag_leave_or_all_stop(desk):
    def minutes_pass(minutes, **lags):
        desk.now += timedelta(minutes=minutes)
        for name, lag in lags.items():
            report_lag(desk.database, name, timedelta(minutes=lag), desk.now)
        desk.run()
        return [message["title"] for message in desk.heard("OPS")]

    assert minutes_pass(3, a=0, b=2) == []
    assert minutes_pass(1, a=0, b=25) == ["Workers falling behind: 1 of 2 (incident 1)"]
    assert minutes_pass(11, a=0)[1].startswith("Resolved")
    assert minutes_pass(11)[2:] == ["No worker is running (incident 2)"]


def test_a_failing_channel_is_retried_alone_and_across_a_restart(desk):
    desk.receivers["BIHAR"].status = 500
    desk.post(text=CALL, state="IN-BR")
    desk.run()
    desk.run()
    assert len(desk.heard("BIHAR")) == 1
    assert unsent(desk.database) == {1: ["BIHAR"]}
    desk.receivers["BIHAR"].status = 200
    desk.restart()
    desk.run(1)
    desk.run(5)
    first, second = desk.heard("BIHAR")
    assert first["id"] == second["id"]
    assert len(desk.heard()) == 1
    assert unsent(desk.database) == {}


def alarm(desk):
    return Alarm(key="source:x", title="Down", since=desk.now, latest=desk.now)


def test_a_message_whose_sender_died_is_sent_by_another(desk):
    reconcile(desk.database, desk.campaign.alerts, "source", [alarm(desk)], desk.now)
    assert claim(desk.database, "ALL", desk.now)
    desk.run()
    assert desk.events() == []
    desk.run(2)
    assert desk.events() == [(1, "opened")]


def test_a_slow_check_cannot_undo_a_later_one_or_open_a_second_incident(desk):
    settings, later = desk.campaign.alerts, desk.now + timedelta(minutes=1)
    reconcile(desk.database, settings, "source", [], later)
    reconcile(desk.database, settings, "source", [alarm(desk)], desk.now)
    assert desk.incidents() == []
    reconcile(desk.database, settings, "source", [alarm(desk)], later + timedelta(minutes=1))
    with pytest.raises(sa.exc.IntegrityError), desk.database.transaction() as connection:
        connection.execute(open_alarms.insert().values(key="source:x", incident=1))


def test_a_silence_covers_an_incidents_return_and_then_ends(desk):
    desk.post(text=CALL)
    desk.run()
    silence(desk.database, 1, "Asha", timedelta(hours=2), desk.now)
    desk.run(90)
    desk.post(text=CALL)
    desk.run()
    assert [incident.status(desk.now) for incident in desk.incidents()] == ["resolved", "silenced"]
    assert desk.events() == [(1, "opened")]
    desk.run(31)
    assert desk.events() == [(1, "opened"), (2, "opened")]


def test_a_deleted_post_is_not_quoted(desk):
    desk.receivers["ALL"].status = 503
    desk.post(text=CALL)
    desk.run()
    apply_batch(desk.database, [], {}, [Deletion(source="test", id="0")])
    desk.run(1)
    assert [CALL in message["body"] for message in desk.heard()] == [True, False]


def test_an_edit_that_adds_a_phrase_is_told_once(desk):
    def edit(text):
        written = {"created_at": desk.now - timedelta(days=3), "edited_at": desk.now}
        write_batch(desk.database, [judged(0, text=text, **written)])
        desk.run(1)

    desk.post(created_at=desk.now - timedelta(days=3))
    desk.run()
    edit("Booth capturing here")
    edit(CALL)
    edit(f"{CALL} now")
    desk.run(15)
    assert [message["incident"]["kind"] for message in desk.heard()] == ["watch", "violence"]


def test_the_rest_of_a_text_that_came_cut_short_is_searched_too(desk):
    old = {"created_at": desk.now - timedelta(days=3)}
    for text in ("Go there tonight and…", CALL):
        write_batch(desk.database, [judged(0, text=text), judged(1, text=text, **old)])
        assert desk.incidents() == []
        desk.run(1)
    assert [(i.kind, i.lead.posts) for i in desk.incidents()] == [("violence", 1)]
    assert not desk.database.rows(alert_checks.select().where(alert_checks.c.name.like("% %")))


def test_an_undated_file_pages_nobody(desk):
    desk.post(text=CALL, source=UNDATED)
    desk.run()
    assert desk.incidents() == []


def test_ending_a_silence_ends_it_for_later_returns_too(desk):
    desk.post(text=CALL)
    desk.run()
    silence(desk.database, 1, "Asha", timedelta(days=30), desk.now)
    desk.run(90)
    desk.post(text=CALL)
    desk.run()
    silence(desk.database, 2, "Asha", timedelta(0), desk.now)
    desk.run()
    desk.run(90)
    desk.post(text=CALL)
    desk.run()
    assert desk.events() == [(1, "opened"), (2, "opened"), (3, "opened")]


def test_workers_that_stay_stopped_are_not_resolved_until_watch_takes_over(desk):
    report_lag(desk.database, "a", timedelta(0), desk.now)
    for minutes in (15, 25 * 60, 15):
        desk.run(minutes)
    assert desk.events("OPS") == [(1, "opened")]
    forget_workers(desk.database)
    desk.restart()
    desk.run(11)
    assert desk.events("OPS") == [(1, "opened"), (1, "resolved")]
