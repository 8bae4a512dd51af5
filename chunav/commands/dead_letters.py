"""`chunav dead-letters`."""

from codecs import BOM_UTF8
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from chunav import options
from chunav.output import print_rows
from chunav.terminal import say
from chunav_core.errors import ChunavError

app = Typer(
    help="List and replay what workers could not store.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
_COLUMNS = ("id", "time", "origin", "size", "cause", "preview")


@app.command("list")
def list_letters(
    broker: options.Broker = None,
    format: options.OutputFormat = "table",
    campaign_file: options.CampaignFile = None,
) -> None:
    """Print the waiting letters, oldest first."""
    from chunav.records import in_zone
    from chunav_ingest.broker_settings import BrokerSettings
    from chunav_ingest.dead_letters import waiting_letters
    from chunav_ingest.kafka_clients import NoTopicsYet

    zone = options.open_campaign(campaign_file).zone
    try:
        letters = waiting_letters(BrokerSettings.from_environment(broker))
    except NoTopicsYet as reason:
        letters = []
        say(f"No letters: {reason}.")
    print_rows(_COLUMNS, in_zone(letters, zone), format)


@app.command()
def replay(
    ids: Annotated[list[str] | None, Argument(help="Default: all.", metavar="[ID]...")] = None,
    mended: Annotated[
        Path | None, Option(metavar="FILE", help="Send this record in place of one letter.")
    ] = None,
    broker: options.Broker = None,
    format: options.OutputFormat = "table",
) -> None:
    """Send letters back to the workers. Those that still cannot be read stay."""
    from chunav_ingest import dead_letters
    from chunav_ingest.broker_settings import BrokerSettings
    from chunav_ingest.producer import Producer

    if mended and len(ids or ()) != 1:
        raise ChunavError("--mended needs the id of the one letter that it replaces")
    settings = BrokerSettings.from_environment(broker)
    letters = dead_letters.waiting_letters(settings, ids or ())
    with closing(Producer(settings)) as producer:
        if mended:
            dead_letters.mend(producer, letters[0], _read(mended, dead_letters.LARGEST_LETTER + 1))
        sent = {letters[0].id} if mended else dead_letters.replay(producer, letters)
    rows = ({"id": id, "outcome": "sent" if id in sent else "unreadable"} for id, *_ in letters)
    print_rows(("id", "outcome"), rows, format)
    say(f"sent back {len(sent)}, still unreadable {len(letters) - len(sent)}")


@app.command()
def save(
    id: Annotated[str, Argument(metavar="ID")],
    output: Annotated[Path, Option(metavar="FILE", help="A new file.")],
    broker: options.Broker = None,
) -> None:
    """Write a letter to a file as it is, identities included, for mending."""
    from chunav.saving import new_file
    from chunav_ingest.broker_settings import BrokerSettings
    from chunav_ingest.dead_letters import contents, waiting_letters

    settings = BrokerSettings.from_environment(broker)
    letters = waiting_letters(settings, [id])
    with new_file(output) as file:
        file.writelines(record for _, record in contents(settings, letters))
    say(f"Mend it, then run: chunav dead-letters replay {id} --mended {output}")


@app.command()
def discard(
    ids: Annotated[list[str] | None, Argument(metavar="[ID]...")] = None,
    days: Annotated[
        int | None,
        Option(min=0, max=36_500, help="Or: those older than this many days. 0 is all."),
    ] = None,
    broker: options.Broker = None,
) -> None:
    """Drop letters for good."""
    from chunav_ingest import dead_letters
    from chunav_ingest.broker_settings import BrokerSettings
    from chunav_ingest.producer import Producer

    if bool(ids) == (days is not None):
        raise ChunavError("give either the letters' ids or --days")
    settings = BrokerSettings.from_environment(broker)
    letters = dead_letters.waiting_letters(settings, ids or ())
    if days:
        cutoff = datetime.now(UTC) - timedelta(days=days)
        letters = [letter for letter in letters if letter.time < cutoff]
    with closing(Producer(settings)) as producer:
        dead_letters.discard(producer, letters)
    say(f"discarded {len(letters)}")


def _read(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most).removeprefix(BOM_UTF8)
    except OSError as error:
        raise ChunavError(f"cannot read {path}: {error.strerror}") from None
