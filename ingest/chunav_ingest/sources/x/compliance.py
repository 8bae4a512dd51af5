"""Batch compliance: asks X which stored posts are deleted, protected or suspended."""

from itertools import chain

from chunav_core.post import Deletion
from chunav_ingest.sources.feed import Feed
from chunav_ingest.sources.source import Source, Trouble
from chunav_ingest.sources.web import Api, decode, lines
from chunav_store.sources import stored_ids

_PATH = "/2/compliance/jobs"
_POLL_SECONDS = 30


def check_compliance(source: Source, api: Api, feed: Feed) -> float:
    """Take the next step of a job, whose id is in the cursor. Its signed addresses never are."""
    period, now = source.campaign.sources.x.compliance_hours * 3_600, feed.now().timestamp()
    if job_id := feed.cursor.get("job"):
        try:
            job = api.json(feed, f"{_PATH}/{job_id}")["data"]
        except Trouble as trouble:
            if trouble.status in (400, 404):
                feed.move({"job": None})
            raise
        if job["status"] in ("created", "in_progress"):
            return _POLL_SECONDS
        try:
            if job["status"] != "complete":
                raise Trouble(f"X's check for deleted posts ended as {job['status']}", 500)
            _download(source, api, feed, job["download_url"])
        except Trouble:
            feed.move({"job": None})
            raise
        feed.move({"job": None, "checked": now})
        return period
    if (rest := feed.cursor.get("checked", 0) + period - now) > 0:
        return float(rest)
    ids = filter(str.isdecimal, stored_ids(source.database, source.name))
    if not (first := next(ids, None)):
        return period
    listing = "\n".join(chain([first], ids)).encode()
    job = api.json(feed, _PATH, body={"type": "tweets"})["data"]
    plain = {"Content-Type": "text/plain"}
    with api.open(feed, "PUT", job["upload_url"], content=listing, headers=plain):
        feed.move({"job": job["id"]})
    return _POLL_SECONDS


def _download(source: Source, api: Api, feed: Feed, url: str) -> None:
    with api.open(feed, "GET", url) as reply:
        for line in filter(None, lines(reply)):
            with source.skipping_malformed():
                result = decode(line)
                if result["action"] == "delete":
                    feed.put([Deletion(source=source.name, id=str(result["id"]))])
