"""What a check is, and running many at once."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from threading import Thread
from typing import Literal, NamedTuple

from chunav_core.errors import ChunavError
from chunav_ingest.sources.secrets import redact

Status = Literal["ok", "not in use", "not checked", "warning", "broken"]


class Finding(NamedTuple):
    part: str
    status: Status
    detail: str
    mend: str | None = None


class Check(NamedTuple):
    """If `run` raises or outlasts `seconds`, the part is broken, and `mend` is the advice."""

    part: str
    run: Callable[[], Iterable[Finding]]
    mend: str
    seconds: float


def run_checks(checks: Sequence[Check]) -> Iterator[Finding]:
    """In the checks' order. One that hangs is left behind, in a thread that ends with us."""
    began = time.monotonic()
    found: list[list[Finding]] = [[] for _ in checks]
    threads = [
        Thread(target=_run, args=job, daemon=True) for job in zip(checks, found, strict=True)
    ]
    for thread in threads:
        thread.start()
    for check, thread, findings in zip(checks, threads, found, strict=True):
        thread.join(max(0, began + check.seconds - time.monotonic()))
        late = Finding(check.part, "broken", f"no answer in {check.seconds:g} s", check.mend)
        for finding in [*findings, late] if thread.is_alive() else findings:
            yield finding._replace(detail=redact(finding.detail))


def _run(check: Check, findings: list[Finding]) -> None:
    try:
        for finding in check.run():
            findings.append(finding)
    except Exception as error:
        # Only our own messages are known to quote no secret.
        cause = (
            str(error) if isinstance(error, ChunavError) else f"it raised {type(error).__name__}"
        )
        findings.append(Finding(check.part, "broken", cause, check.mend))
