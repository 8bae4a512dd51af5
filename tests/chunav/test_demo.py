"""The demo, from a wheel in an environment of its own."""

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
    expect(page.get_by_test_id("stPlotlyChart").nth(3).locator(".ytick").nth(5)).to_be_visible()
    expect(page.get_by_test_id("stPlotlyChart").nth(1).locator(".ytick").last).to_contain_text(
        "Bihar"
    )
    expect(metric(page, "Posts")).not_to_have_text(metric(page, "Posts").inner_text())
    assert elsewhere == []
    demo.terminate()
    assert demo.wait(30) == 0
    assert "rejected 0" in demo.output() and "Traceback" not in demo.output()
