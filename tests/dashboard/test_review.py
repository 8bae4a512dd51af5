from contextlib import closing

from playwright.sync_api import expect

from chunav_core.bundle import verify_bundle
from chunav_core.labels import ANSWERS, Labels
from chunav_store.database import Database
from chunav_store.review.reviews import trail
from tests.support.browser import visit
from tests.support.posts import write_batch
from tests.support.processes import free_port
from tests.support.reviews import scored

HOSTILE = '<img src="/x" onerror="document.title=1"> ![a](/x) **वोट**'


def test_a_volunteer_reviews_files_evidence_and_audits_on_a_phone(chunav, page):
    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    def open_part(name):
        page.get_by_role("radio", name=name).click()

    def sees(text):
        expect(page.get_by_text(text).first).to_be_visible()

    settled = page.locator('[data-test-script-state="notRunning"]')
    with closing(Database(f"sqlite:///{chunav.folder}/chunav.db")) as database:
        texts = {0.9: HOSTILE, 0.8: "second", 0.7: "third"}
        write_batch(database, [scored(score, score, text=text) for score, text in texts.items()])
        port = free_port()
        chunav.start("dashboard", "--port", port)
        page.set_viewport_size({"width": 390, "height": 1400})
        elsewhere = visit(page, port, "review")
        sees("Show posts, which may be abusive")
        expect(page.get_by_text(HOSTILE)).to_have_count(0)
        page.get_by_text("Show posts, which may be abusive").click()
        sees(HOSTILE)
        press("File as evidence")
        with page.expect_download() as download:
            page.get_by_role("dialog").get_by_test_id("stDownloadButton").locator("button").click()
        sees(verify_bundle(download.value.path()).fingerprint)
        page.keyboard.press("Escape")
        press("Confirm")
        sees("second")
        settled.wait_for()
        press("Not hate")
        sees("third")
        settled.wait_for()
        page.get_by_text("Correct in detail").click()
        open_part("high")
        page.get_by_label("Note, kept with any answer").fill(HOSTILE)
        press("Save as hate")
        sees("Nothing is waiting")
        assert [(review.labels, review.note) for review in trail(database)] == [
            (Labels(True, False, "individual", "high", False), HOSTILE),
            (ANSWERS["Not hate"], None),
            (Labels(True, False, "individual", "low", False), None),
        ]

    open_part("Trail")
    sees(HOSTILE)
    expect(page.locator("img")).to_have_count(0)
    open_part("Blind audit")
    press("Draw")
    sees("0 of 3 done")
    page.get_by_text("Show posts, which may be abusive").click()
    for done, answer in enumerate(("Not hate", "Identity hate", "Not hate"), 1):
        expect(page.get_by_text("The model says")).to_have_count(0)
        settled.wait_for()
        press(answer)
        sees(f"{done} of 3 done")
    open_part("Corrected rate")
    sees("An estimated 33.3%")
    assert elsewhere == []
