"""The daily brief: one file to print or send, which loads nothing and quotes no post or author."""

from datetime import UTC, date, datetime
from importlib.resources import files

from jinja2 import StrictUndefined, Template

from chunav_core.campaign import Campaign
from chunav_dashboard import theme
from chunav_dashboard.brief import charts, facts
from chunav_dashboard.wording import percent
from chunav_store.database import Database
from chunav_store.questions.snapshot import snapshot


def daily_brief(
    database: Database,
    campaign: Campaign,
    day: date | None = None,
    *,
    invented: bool = False,
    now: datetime | None = None,
) -> str:
    """HTML for a day in the campaign's zone: by default, the last that has posts."""
    now = (now or datetime.now(UTC)).astimezone(campaign.zone)
    day = day or facts.last_day(database, campaign.zone, now)
    with snapshot(database) as frozen:
        gathered = facts.gather(frozen, campaign, day, now)
    source = (files(__name__) / "brief.html").read_text(encoding="utf-8")
    template = Template(source, autoescape=True, trim_blocks=True, undefined=StrictUndefined)
    return template.render(
        gathered,
        campaign=campaign,
        day=day,
        now=now,
        invented=invented,
        charts=charts,
        percent=percent,
        theme=theme,
    )
