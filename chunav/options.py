"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from chunav.output import Format

if TYPE_CHECKING:
    from chunav_core.campaign import Campaign

DEFAULT_DB = "sqlite:///chunav.db"
CAMPAIGN_FILE = Path("campaign.toml")

Db = Annotated[str, Option("--db", envvar="CHUNAV_DB", help="A SQLAlchemy URL.")]
CampaignFile = Annotated[
    Path | None,
    Option("--campaign", envvar="CHUNAV_CAMPAIGN", help="Default: campaign.toml, if there is one."),
]
Model = Annotated[
    str | None,
    Option(
        "--model",
        envvar="CHUNAV_MODEL",
        help="light, ensemble or a folder. Default: the campaign's.",
    ),
]
EveryMember = Annotated[
    bool, Option("--every-member", help="Send every post to every member of the model.")
]
NoFilter = Annotated[bool, Option("--no-filter", help="Keep every post that has text.")]
Broker = Annotated[
    str | None,
    Option("--broker", help="Kafka's host:port. Default: CHUNAV_KAFKA_SERVERS, or 127.0.0.1:9092."),
]
By = Annotated[str | None, Option("--by", help="Who you are. Default: your login name.")]
Port = Annotated[int, Option("--port", min=1, max=65_535, help="The dashboard's port.")]
OutputFormat = Annotated[
    Format, Option("--format", case_sensitive=False, help="How to print results.")
]


def open_campaign(path: Path | None) -> "Campaign":
    from chunav_core.campaign import load_campaign

    return load_campaign(path or (CAMPAIGN_FILE if CAMPAIGN_FILE.exists() else None))
