"""`chunav demo`."""

import sys
from contextlib import closing
from datetime import UTC, datetime
from tempfile import TemporaryDirectory

from chunav import options
from chunav.terminal import say


def demo(port: options.Port = 8501) -> None:
    """Stream an invented election through the real pipeline, and serve the dashboard."""
    from chunav.demo.campaign import demo_campaign
    from chunav.demo.feed import DemoFeed
    from chunav_classifier import load_model
    from chunav_dashboard.server import Site, check_port, serve
    from chunav_store.database import Database
    from chunav_stream.pipeline import Pipeline

    check_port("127.0.0.1", port)
    now = datetime.now(UTC)
    campaign = demo_campaign(now)
    with (
        TemporaryDirectory(prefix="chunav-demo-", ignore_cleanup_errors=True) as folder,
        closing(Database(f"sqlite:///{folder}/demo.db")) as database,
    ):
        feed = DemoFeed(Pipeline(database, campaign, load_model("light")), now)
        say("Inventing a day and a half of posts...")
        feed.catch_up()
        feed.start()
        say(f"Dashboard: http://127.0.0.1:{port} (Ctrl+C stops it)")
        site = Site(database, campaign, invented=True)
        serve(site, "127.0.0.1", port, open_browser=sys.stderr.isatty())
        feed.stop()
    say(str(feed.tally))
