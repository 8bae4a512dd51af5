"""The ten jobs of an observer, in Chromium, at desktop and phone width."""

import csv
import re
from contextlib import closing
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from chunav_core.bundle import verify_bundle
from chunav_store.alerts.incidents import get_incident, list_incidents
from chunav_store.database import Database
from chunav_store.questions.selection import Selection
from chunav_store.review.audits import corrected_rates
from chunav_store.review.reviews import claim_worst, trail
from tests.support.browser import metric, visit
from tests.support.desk import HOSTILE, JIBE, NEWS, PASTED, SLUR, THREAT, seed, write_campaign
from tests.support.processes import Shell, free_port, program

SPIKE, VIOLENCE = "Spike in flagged posts in Bihar", "Possible call to violence in Madhya Pradesh"


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("desk"), free_port()
    with (
        closing(Database(f"sqlite:///{folder}/chunav.db")) as database,
        closing(Shell(folder)) as shell,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program("chromium")) as browser,
    ):
        campaign = write_campaign(folder)
        server = shell.start("dashboard", "--port", port)
        seed(database, campaign)
        expect.set_options(timeout=60_000)
        yield SimpleNamespace(port=port, database=database, browser=browser)
        assert "Traceback" not in server.output()


@pytest.fixture(scope="module", params=[1280, 390], ids=["desktop", "phone"])
def tab(request, desk):
    with desk.browser.new_page(viewport={"width": request.param, "height": 900}) as page:
        page.set_default_timeout(60_000)
        page.elsewhere = visit(page, desk.port)
        yield page


@pytest.fixture
def observer(tab):
    observer = Observer(tab)
    yield observer
    observer.check()


class Observer:
    def __init__(self, page):
        self.page = page

    def check(self):
        """No fault, no markup taken from users' text, no sideways scroll, nothing from outside."""
        page = self.page
        expect(page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning"
        )
        hostile = "img, a[href='/x'], a[href^='javascript'], svg a, .katex, strong:text-is('b')"
        assert page.locator(f"{hostile}, [data-testid=stException]").count() == 0
        assert page.title().endswith("Chunav Watch") and page.elsewhere == []
        assert page.get_by_test_id("stMain").evaluate("e => e.scrollWidth <= e.clientWidth")

    def opens(self, name):
        self.page.locator(".st-key-menu").get_by_role("link", name=name).click()
        self.arrives(name)

    def arrives(self, heading):
        expect(self.page.get_by_role("heading", level=1)).to_have_text(heading)
        self.check()

    def starts_at(self, name):
        """With no filter left from the job before."""
        if re.search(r"period|state|topic|since", self.page.url):
            self.page.goto(self.page.url.partition("?")[0])
        self.opens(name)

    def follows(self, text, heading):
        self.page.get_by_role("link", name=text).first.click()
        self.arrives(heading)

    def presses(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def chooses(self, label, option):
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option, exact=True).click()

    def searches(self, words):
        self.page.get_by_label("Search").fill(words)
        self.page.get_by_label("Search").press("Enter")

    def downloads(self, name):
        with self.page.expect_download() as download:
            self.presses(name)
        return download.value.path()

    def card(self, text):
        return self.page.locator("[class*=st-key-card-]").filter(has_text=text).first


def test_1_see_which_states_are_worse_than_their_normal_and_against_whom(observer):
    observer.starts_at("States")
    page = observer.page
    expect(page.locator("a.row")).to_have_count(1)
    expect(page.locator("a.row")).to_contain_text(re.compile("Bihar.*Against communities"))
    expect(page.locator("a.row")).to_contain_text(f"Naming {HOSTILE}")
    observer.sees("No state is known for")
    expect(page.get_by_test_id("stPlotlyChart").first.locator(".js-fill")).to_have_count(2)
    page.get_by_role("radio", name="Tiles").click()
    expect(page.locator(".tiles .tile")).to_have_count(36)
    for state, look in {"Goa": "few", "Kerala": "zero", "Sikkim": "none"}.items():
        expect(page.locator(f".tiles .{look}[title^={state}]")).to_be_visible()
    page.locator(".tiles [title^=Bihar]").click()
    observer.arrives("Posts")
    assert "state=IN-BR" in page.url
    expect(observer.card(SLUR)).to_be_visible()


def test_2_be_told_of_a_surge_and_not_of_a_rally(observer):
    observer.starts_at("Overview")
    observer.sees(SPIKE)
    observer.sees("Polling day: Bihar")
    rally = observer.page.locator(".tile[title^='Tamil Nadu']")
    expect(rally).to_have_attribute("title", re.compile("About normal"))
    observer.opens("Incidents")
    observer.sees(SPIKE)
    expect(observer.page.get_by_text("Tamil Nadu")).to_have_count(0)


def test_3_judge_an_alert_then_acknowledge_or_silence_it(observer, desk):
    [id] = [i.id for i in list_incidents(desk.database) if i.lead.title == SPIKE]
    observer.page.goto(f"http://127.0.0.1:{desk.port}/incidents?id={id}")
    observer.arrives(SPIKE)
    observer.sees("would be normal")
    expect(observer.page.get_by_test_id("stPlotlyChart")).to_contain_text("Normal")
    observer.presses("Silence")
    observer.page.get_by_role("menuitem", name="4 hours", exact=True).click()
    observer.sees("Silenced by local")
    assert get_incident(desk.database, id).is_silenced(datetime.now(UTC))
    observer.presses("End the silence")
    expect(observer.page.get_by_text("Silenced by")).to_have_count(0)
    unanswered = next(i for i in list_incidents(desk.database) if not i.acknowledged_at)
    observer.opens("Incidents")
    observer.follows(unanswered.lead.title, unanswered.lead.title)
    observer.presses("Acknowledge")
    observer.sees("Acknowledged by local")
    assert get_incident(desk.database, unanswered.id).acknowledged_by == "local"


def test_4_tell_identity_hate_from_a_jibe_and_both_from_news(observer):
    observer.starts_at("Targets")
    observer.follows("Political or personal attack", "Posts")
    expect(observer.card(JIBE)).to_contain_text("Against organisations")
    expect(observer.card(SLUR)).to_have_count(0)
    observer.chooses("Show", "Not flagged")
    observer.sees(NEWS)
    observer.chooses("Show", "Identity hate")
    slur = observer.card(SLUR)
    expect(slur).to_contain_text(re.compile(r"user-\w+ on test"))
    observer.page.get_by_text("Show handles").click()
    expect(slur).to_contain_text(f"{HOSTILE} on test")
    expect(slur.get_by_text(SLUR)).to_be_hidden()
    slur.get_by_text("Show the text").click()
    expect(slur.get_by_text(SLUR)).to_be_visible()
    slur.get_by_text("Explain the verdict").click()
    expect(slur).to_contain_text("Only that model can explain its verdict")
    expect(slur.locator(".text")).to_have_text(SLUR)
    observer.page.get_by_text("Show handles").click()
    expect(slur).to_contain_text(re.compile(r"user-\w+ on test"))


def test_5_see_a_single_call_to_violence(observer):
    observer.starts_at("Overview")
    observer.follows(VIOLENCE, VIOLENCE)
    observer.sees("1 post from 1 account")
    expect(observer.page.get_by_text(THREAT)).to_be_hidden()
    observer.page.get_by_text("Show the text").click()
    observer.sees(THREAT)


def test_6_tell_a_crowd_from_five_accounts_pasting(observer):
    observer.starts_at("Copies")
    expect(observer.card(PASTED)).to_contain_text("40 posts from 5 accounts")
    observer.follows("See every copy", "Posts")
    observer.sees("40 posts from 5 accounts, in 1 distinct message")
    observer.page.get_by_text("Group copies").click()
    observer.sees("40 copies")


def test_7_spot_a_new_narrative_and_look_back_for_it(observer):
    observer.starts_at("Topics")
    observer.follows(re.compile("^vanishing"), "Posts")
    observer.sees("30 posts from 30 accounts")
    observer.searches("first vanishing")
    observer.sees("The first word of vanishing ink")
    for words, text in {"गद्दार": SLUR, "மின்மினி": JIBE}.items():
        observer.searches(words)
        expect(observer.card(text)).to_be_visible()
        observer.sees("1 post from 1 account")


def test_8_share_a_review_queue_and_file_evidence(observer, desk):
    taken = claim_worst(desk.database, "another volunteer", Selection())
    observer.starts_at("Review")
    observer.page.get_by_text("Show posts, which may be abusive").click()
    observer.sees("yours until")
    before = observer.page.get_by_text("yours until").inner_text()
    observer.presses("Confirm")
    expect(observer.page.get_by_text("yours until")).not_to_have_text(before)
    [review] = trail(desk.database, most=1)
    assert review.reviewer == "local" and review.seq != taken.seq
    observer.opens("Posts")
    observer.card(SLUR).get_by_text("For evidence").click()
    observer.check()
    observer.presses("File ticked posts")
    observer.sees("holds 1 post")
    assert verify_bundle(observer.downloads("Download the bundle")).faults == []
    observer.page.keyboard.press("Escape")


def test_9_give_a_journalist_a_number_that_can_be_defended(observer, desk):
    observer.starts_at("Reports")
    [found] = corrected_rates(desk.database)
    expect(metric(observer.page, "Corrected rate")).to_have_text(f"{found.rate:.1%}")
    observer.sees(f"95% interval {found.low:.1%} to {found.high:.1%}")
    assert "<img" not in observer.downloads("Download the brief").read_text()
    observer.follows("Choose posts", "Posts")
    observer.presses("Filters")
    observer.chooses("State", "Goa")
    observer.sees("2 posts from 2 accounts")
    observer.page.reload()
    observer.presses("Export")
    observer.sees("With handles and links")
    observer.check()
    with observer.downloads("CSV").open(encoding="utf-8-sig") as file:
        assert [row["text"] for row in csv.DictReader(file)] == [NEWS, JIBE]


def test_10_know_whether_quiet_means_a_dead_feed(observer):
    observer.starts_at("Overview")
    observer.follows("Quiet may not mean calm: dead is out of reach", "Feeds")
    rows = observer.page.locator(".row")
    expect(rows.filter(has_text="Out of reach")).to_contain_text(HOSTILE)
    expect(rows.filter(has_text=re.compile("^test"))).to_contain_text("Live")


def test_a_click_on_a_bar_lists_the_posts_that_it_counts(observer):
    observer.starts_at("Targets")
    bar = observer.page.locator(".st-key-by-target .bars").first.locator(".point").nth(1)
    bar.click(force=True)
    observer.arrives("Posts")
    assert "target=community" in observer.page.url
    observer.sees("120 posts from 120 accounts")


def test_a_mistyped_address_is_refused_and_not_ignored(observer, desk):
    observer.page.goto(f"http://127.0.0.1:{desk.port}/states?state=<img src=x>")
    observer.sees("there is no state")
    observer.presses("Start again")
    observer.arrives("States")
