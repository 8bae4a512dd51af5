"""What an evidence bundle says: each post's text and record, and a report to print."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from hashlib import sha256
from importlib.metadata import version
from importlib.resources import files
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import msgspec
from jinja2 import Template

from chunav_core.bundle import MEANING, as_json
from chunav_core.labels import Labels
from chunav_core.post import UNDATED
from chunav_core.verdict import Judgement
from chunav_store.alerts.incidents import Incident
from chunav_store.review.reviews import Review

_IST = ZoneInfo("Asia/Kolkata")


class Snapshot(msgspec.Struct, frozen=True):
    """A post and its verdict, as they were when it was first filed."""

    source: str
    id: str
    url: str | None
    author: str | None
    repost_of: str | None
    state: str | None
    created_at: datetime
    edited_at: datetime | None
    stored_at: datetime
    filed_at: datetime
    text: str
    verdict: Judgement

    @classmethod
    def of(cls, post: Any, now: datetime) -> "Snapshot":
        columns = {str(name): value for name, value in post._mapping.items()}
        return cls.read(columns | {"filed_at": now, "verdict": columns})

    @classmethod
    def read(cls, fields: Mapping[str, Any]) -> "Snapshot":
        return msgspec.convert(fields, cls)


class Exhibit(NamedTuple):
    seq: int
    post: Snapshot
    deleted_at: datetime | None  # when the platform's deletion reached us


def about_bundle(
    id: int, now: datetime, by: str, incident: Incident | None, posts: int, left_out: int
) -> dict[str, Any]:
    return {
        "bundle": id,
        "created_at": _in_ist(now),
        "created_by": by,
        "software": f"Chunav Watch {version('chunav-watch')}",
        "incident": incident
        and {
            "id": incident.id,
            "kind": incident.kind,
            "title": incident.lead.title,
            "opened_at": _in_ist(incident.opened_at),
        },
        "posts": posts,
        "posts_left_out": left_out,
    }


def bundle_files(
    about: Mapping[str, Any], exhibits: Iterable[Exhibit], reviews: Sequence[Review]
) -> Iterator[tuple[str, bytes]]:
    """An edited post has files for each version that was filed, with that version's reviews."""
    said = defaultdict(list)
    for review in reversed(reviews):
        said[review.seq, review.edited_at].append(_review(review))
    versions: Counter[int] = Counter()
    shown = []
    for seq, post, deleted_at in exhibits:
        versions[seq] += 1
        name = f"posts/{seq}" + (f"-v{versions[seq]}" if versions[seq] > 1 else "")
        fields = {"post": seq, **msgspec.structs.asdict(post), "deleted_at": deleted_at}
        if post.source == UNDATED:
            fields["created_at"] = None  # it is only the time of the import
        record = {key: _in_ist(value) for key, value in fields.items()}
        text = post.text.encode()
        record |= {"text_sha256": sha256(text).hexdigest(), "reviews": said[seq, post.edited_at]}
        yield f"{name}.txt", text
        yield f"{name}.json", as_json(record)
        shown.append(record | {"file": f"{name}.txt", "labels": Labels.of(post.verdict)})
    template = (files(__package__) / "evidence.html").read_text(encoding="utf-8")
    report = Template(template, autoescape=True, trim_blocks=True)
    yield "report.html", report.render(about, records=shown, meaning=MEANING).encode()


def _review(review: Review) -> dict[str, Any]:
    return {
        "reviewer": review.reviewer,
        "reviewed_at": _in_ist(review.reviewed_at),
        "blind": review.audit is not None,
        "outcome": review.outcome,
        "labels": review.labels,
        "model": review.model,  # whose verdict the outcome is about
        "model_labels": review.model_labels,
        "note": review.note,
    }


def _in_ist(value: Any) -> Any:
    return value.astimezone(_IST) if isinstance(value, datetime) else value
