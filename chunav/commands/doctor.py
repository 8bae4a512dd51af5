"""`chunav doctor`."""

from collections import Counter
from typing import Annotated

from typer import Exit, Option

from chunav import options
from chunav.output import print_rows
from chunav.terminal import one_line, say


def doctor(
    db: options.Db = options.DEFAULT_DB,
    broker: Annotated[
        str | None, Option(help="Kafka's host:port. Default: CHUNAV_KAFKA_SERVERS, or no Kafka.")
    ] = None,
    model: options.Model = None,
    send: Annotated[bool, Option("--send", help="Send a test message to each channel.")] = False,
    timeout: Annotated[
        float, Option(min=1, max=600, help="The seconds that a service has to answer.")
    ] = 20,
    format: options.OutputFormat = "table",
    campaign_file: options.CampaignFile = None,
) -> None:
    """Check the set-up, and say how to mend what is broken. Changes nothing."""
    from chunav.doctor.checks import Finding
    from chunav.doctor.plan import examine

    findings = []
    for finding in examine(db, broker, model, campaign_file, send, timeout):
        findings.append(finding)
        if format == "table":  # line by line, as a slow check must not hide the others
            print(one_line(f"{finding.status:<12}{finding.part:<17} {finding.detail}"), flush=True)
            if finding.mend:
                print(one_line(f"{'':<30}to mend: {finding.mend}"), flush=True)
    if format != "table":
        print_rows(Finding._fields, map(Finding._asdict, findings), format)
    statuses = Counter(finding.status for finding in findings)
    say(f"broken {statuses['broken']}, warnings {statuses['warning']}")
    raise Exit(1 if statuses["broken"] else 0)
