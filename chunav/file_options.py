"""Options of the commands that read files."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Files = Annotated[
    list[Path],
    Argument(help="Exports or tables of posts, or folders of them.", metavar="FILE..."),
]
Timezone = Annotated[
    str | None,
    Option("--timezone", help="The zone of times that name none. Default: the campaign's."),
]
DateOrder = Annotated[
    Literal["dmy", "mdy"] | None,
    Option("--date-order", help="How to read 01/02/2024, where the file does not show it."),
]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="FIELD=NAME",
        help="Name the column of text, id, time, author, location, geotag or url. Repeatable.",
    ),
]
Rejects = Annotated[
    Path | None,
    Option("--rejects", help="A new file for rejected rows. Default: rejected-rows.csv."),
]
