"""Signing in and managing accounts, in Chromium."""

from contextlib import closing
from datetime import UTC, datetime

from playwright.sync_api import expect

from chunav_core.roles import Visitor
from chunav_store.access import accounts
from chunav_store.access.tokens import token_holder
from chunav_store.database import Database
from tests.support.browser import PASSWORD, sign_in, visit
from tests.support.processes import free_port


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def outcome(page, text):
    """Closes the dialog that says this, and returns the secret that it showed, if any."""
    dialog = page.get_by_role("dialog").filter(has_text=text)
    expect(dialog).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    if "password" in text or "Made" in text:
        expect(dialog.locator("code")).to_be_visible()
    secret = "".join(dialog.locator("code").all_inner_texts()).strip()
    press(dialog, "Close")
    return secret


def test_an_admin_on_a_phone_signs_in_manages_people_and_signs_out(chunav, page, tmp_path):
    port = free_port()
    with closing(Database(f"sqlite:///{tmp_path}/chunav.db")) as database:
        chunav.start("dashboard", "--port", port, "--accounts")
        page.set_viewport_size({"width": 390, "height": 1400})
        elsewhere = visit(page, port, "accounts?id=3")
        expect(page.get_by_text("There are no accounts yet")).to_be_visible()
        accounts.add_user(database, "आशा", "admin", PASSWORD)
        sign_in(page, "आशा", "a wrong one")
        expect(page.get_by_role("alert")).to_contain_text("wrong")
        sign_in(page, "आशा")
        expect(page).to_have_url(f"http://127.0.0.1:{port}/accounts?id=3")
        page.reload()

        page.get_by_label("New user's name").fill("Ravi")
        press(page, "Add user")
        password = outcome(page, "Give them this password")
        page.get_by_label("New token's name").fill("desk")
        press(page, "Make token")
        token = outcome(page, "Made desk")
        assert token_holder(database, token, datetime.now(UTC)) == Visitor("desk", "viewer")

        ravi = page.context.browser.new_page()
        visit(ravi, port, "accounts")
        sign_in(ravi, "ravi", password)
        expect(ravi.get_by_text("This needs the role admin")).to_be_visible()
        page.get_by_text("ravi · viewer").click()
        press(page, "Make reviewer")
        outcome(page, "is now reviewer")
        ravi.get_by_role("link", name="Posts").click()
        expect(ravi.get_by_role("link", name="Review")).to_be_visible()
        page.get_by_text("ravi · reviewer").click()
        page.get_by_test_id("stPopoverButton").filter(has_text="Remove").click()
        press(page, "Remove for good")
        outcome(page, "Removed ravi")
        ravi.get_by_role("link", name="Review").click()
        expect(ravi.get_by_role("heading", name="Sign in")).to_be_visible()

        page.get_by_test_id("stPopoverButton").filter(has_text="Account").click()
        expect(page.get_by_text("Signed in as आशा (admin)")).to_be_visible()
        press(page, "Sign out")
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
        page.goto(f"http://127.0.0.1:{port}/accounts")
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
        assert elsewhere == []
