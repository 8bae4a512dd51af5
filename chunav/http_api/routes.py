"""The questions. Each needs a caller, and none changes anything."""

from collections.abc import Iterator
from datetime import UTC, datetime
from tempfile import TemporaryFile
from typing import IO, Annotated, get_args

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse

from chunav.http_api import limits, parameters, shapes
from chunav.http_api.callers import ADMITTED, Caller, Served
from chunav.http_api.shapes import answer
from chunav.questions import parse_groupings
from chunav.records import in_zone
from chunav_store.alerts.health import active_sources
from chunav_store.alerts.incidents import list_incidents
from chunav_store.questions.export import MEDIA_TYPES, export_posts, post_columns, post_row
from chunav_store.questions.listing import find_posts
from chunav_store.review import audits
from chunav_store.review.audit_words import scope
from chunav_store.topics import all_topics

router = APIRouter(prefix="/v1", dependencies=[ADMITTED])
Nothing = Annotated[parameters.Nothing, Query()]


@router.get("/query", response_model=shapes.RATES)
def query(asked: Annotated[parameters.Rates, Query()], service: Served) -> Response:
    """Flagged rates with their counts and 95% intervals: the rows of `chunav query`.

    `target`, `actor`, `severity`, `identity_hate` and `fake` choose what counts as flagged, and
    leave the judged posts whole.
    """
    question, by = asked.question(service), parse_groupings(asked.by)
    limits.check_groups(question, by)
    _, rows = question.rates(by, copies=asked.copies)
    return answer(rows)


@router.get("/posts", response_model=shapes.POSTS)
def posts(asked: Annotated[parameters.Page, Query()], service: Served, caller: Caller) -> Response:
    """A page of the matching posts, newest first."""
    shown = {"identities": asked.names_people(caller), "grouped": asked.grouped}
    database, selection, zone = asked.question(service)
    found = find_posts(database, selection, limit=asked.limit, offset=asked.offset, **shown)
    columns = post_columns(**shown)
    return answer(post_row(post, columns, zone) for post in found)


@router.get("/messages", response_model=shapes.MESSAGES)
def messages(
    asked: Annotated[parameters.Messages, Query()], service: Served, caller: Caller
) -> Response:
    """The most pasted messages among the matching posts."""
    identities = asked.names_people(caller)
    _, rows = asked.question(service).messages(asked.limit, identities=identities)
    return answer(rows)


@router.get(
    "/export",
    response_class=StreamingResponse,
    responses={200: {"content": {kind: {} for kind in MEDIA_TYPES.values()}}},
)
def export(
    asked: Annotated[parameters.Export, Query()], service: Served, caller: Caller
) -> Response:
    """All the matching posts: the file of `chunav export`."""
    shown = {"identities": asked.names_people(caller), "grouped": asked.grouped}
    database, selection, zone = question = asked.question(service)
    limits.check_export(question)
    # Written whole before it is sent, so that a failure is an error and not a short file.
    file = TemporaryFile()  # noqa: SIM115 (sending closes it)
    export_posts(database, selection, file, asked.format, zone=zone, **shown)
    headers = {
        "content-disposition": f'attachment; filename="posts.{asked.format}"',
        "content-length": str(file.tell()),
    }
    return StreamingResponse(_read(file), headers=headers, media_type=MEDIA_TYPES[asked.format])


@router.get("/corrected-rates", response_model=shapes.CORRECTED_RATES)
def corrected_rates(_: Nothing, service: Served) -> Response:
    """The corrected rates of hate and identity hate from each of the 20 newest audits.

    `posts` says in words which posts the audit is of.
    """
    zone = service.campaign.zone
    return answer(
        rate._asdict() | {"audit": rate.audit.id, "posts": scope(rate.audit, zone)}
        for measure in get_args(audits.Measure)
        for rate in audits.corrected_rates(service.database, measure)
    )


@router.get("/topics", response_model=shapes.TOPICS)
def topics(_: Nothing, service: Served) -> Response:
    """The words and name behind each topic's number."""
    return answer(topic._asdict() for topic in all_topics(service.database))


@router.get("/incidents", response_model=shapes.INCIDENTS)
def incidents(asked: Annotated[parameters.Incidents, Query()], service: Served) -> Response:
    """Incidents, newest first, each with the figures of its leading alarm."""
    now = datetime.now(UTC)
    rows = (
        shapes.Incident(
            id=one.id,
            kind=one.kind,
            status=one.status(now),
            title=one.lead.title,
            states=one.states,
            posts=one.lead.posts,
            judged=one.lead.judged,
            expected=one.lead.expected,
            opened_at=one.opened_at,
            resolved_at=one.resolved_at,
        )
        for one in list_incidents(
            service.database, resolved_too=asked.resolved_too, most=asked.limit
        )
    )
    return answer(in_zone(rows, service.campaign.zone))


@router.get("/sources", response_model=shapes.SOURCES)
def sources(_: Nothing, service: Served) -> Response:
    """When each live source was last in touch, to tell a quiet day from a dead feed."""
    rows = (
        shapes.Source(one.name, one.last_contact, one.last_post, failing=bool(one.error))
        for one in active_sources(service.database)
    )
    return answer(in_zone(rows, service.campaign.zone))


def _read(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while block := file.read(1 << 20):
            yield block
