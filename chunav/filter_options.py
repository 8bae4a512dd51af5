"""The options that choose posts, which several commands share."""

from typing import Annotated

from typer import Option

Several = list[str] | None

Since = Annotated[str | None, Option(help="From this date or time.")]
Until = Annotated[str | None, Option(help="Up to, but not including, this date or time.")]
State = Annotated[Several, Option(help="Only these states, by name or code.")]
Topic = Annotated[Several, Option(help="Only these topics, by number.")]
Language = Annotated[Several, Option(help="Only these languages, by name or code.")]
Source = Annotated[Several, Option(help="Only these sources.")]
Search = Annotated[str, Option(help='Only posts with these words, or "this phrase".')]
Message = Annotated[str, Option(help="Only the copies of this message, by its id.")]
Target = Annotated[Several, Option(help="Hate aimed at these targets.")]
Actor = Annotated[Several, Option(help="Posts that name these, by id or alias.")]
Severity = Annotated[Several, Option(help="Hate of these severities: low, medium, high.")]
IdentityHate = Annotated[
    bool, Option("--identity-hate", help="Hate for a religion, caste or the like.")
]
Fake = Annotated[bool, Option("--fake", help="Posts that resemble a fake narrative.")]
Flagged = Annotated[bool, Option("--flagged", help="Posts that the model flags as hate.")]
Grouped = Annotated[bool, Option("--grouped", help="One post for each message, with its copies.")]
Identities = Annotated[
    bool, Option("--identities", help="Show handles, links and locations, not pseudonyms.")
]
