"""`chunav telegram`."""

import typer

from chunav import options
from chunav.terminal import say

app = typer.Typer(help="Set up the Telegram source.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def login(campaign_file: options.CampaignFile = None) -> None:
    """Sign in with a phone number, and print the value for CHUNAV_TELEGRAM_SESSION."""
    from chunav_ingest.sources.telegram_client import log_in

    def ask(question: str, hidden: bool) -> str:
        return str(typer.prompt(question, hide_input=hidden, err=True))

    session = log_in(options.open_campaign(campaign_file).sources.telegram.server, ask)
    say("Set CHUNAV_TELEGRAM_SESSION to this, and guard it like a password:")
    print(session)
