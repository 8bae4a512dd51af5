"""The demo, from a wheel in an environment of its own."""

import re
import subprocess
import sys

from playwright.sync_api import expect

from tests.support.browser import metric, visit
from tests.support.processes import ROOT, free_port


def test_a_wheel_runs_the_demo_outside_the_checkout_without_torch(chunav, page, tmp_path):
    def uv(*arguments):
        subprocess.run([sys.executable, "-m", "uv", "-q", *arguments], cwd=tmp_path, check=True)

    uv("build", "--wheel", "--out-dir", "dist", ROOT)
    uv("venv", "--python", sys.executable, "env")
    [wheel] = tmp_path.glob("dist/*.whl")
    uv("pip", "install", "--python", "env", "--constraint", ROOT / "constraints.txt", wheel)
    assert not list(tmp_path.glob("env/lib/*/site-packages/torch"))

    port = free_port()
    demo = chunav.start("demo", "--port", port, command=[tmp_path / "env/bin/chunav"])
    elsewhere = visit(page, port)
    expect(page.get_by_text("These posts are invented")).to_be_visible()
    for news in ("Spike in flagged posts in Bihar", "call to violence", "pasted by many accounts"):
        expect(page.get_by_text(news).first).to_be_visible()
    expect(page.locator(".tile[title^='Bihar']")).to_have_attribute("title", re.compile("Twice"))
    expect(page.get_by_text("demo-outage is out of reach").first).to_be_visible()
    expect(page.get_by_text("Polling day").first).to_be_visible()
    expect(metric(page, "Posts")).not_to_have_text(metric(page, "Posts").inner_text())
    page.get_by_role("link", name="Topics", exact=True).click()
    expect(page.get_by_text("#vanishingink", exact=True)).to_be_visible()
    expect(page.get_by_text("These posts are invented")).to_be_visible()
    assert elsewhere == []
    demo.terminate()
    assert demo.wait(30) == 0
    assert "rejected 0" in demo.output() and "Traceback" not in demo.output()
