"""What a request can ask. A parameter that is not here is refused, so that a slip is noticed."""

import re
from typing import Annotated

from fastapi import HTTPException
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from chunav.answers import Question
from chunav.http_api import limits
from chunav.http_api.callers import Service
from chunav_core.roles import Visitor
from chunav_store.questions.export import ExportFormat

_Text = Annotated[str, Field(max_length=limits.LONGEST_VALUE, pattern=r"^[^\x00]*$")]
# A URL reads the plus of an offset as a space.
_LOST_PLUS = re.compile(r"(?<=:\d\d)(\.\d+)? (?=\d\d:?\d\d$)")
_Time = Annotated[_Text, AfterValidator(lambda typed: _LOST_PLUS.sub(r"\1+", typed))]
_Length = Annotated[int, Field(ge=1, le=limits.LONGEST_LIST)]


def _few(values: list[str]) -> list[str]:
    if sum(value.count(",") + 1 for value in values) > limits.MOST_VALUES:
        raise ValueError(f"it may have at most {limits.MOST_VALUES} values")
    return values


_Several = Annotated[list[_Text], Field(max_length=limits.MOST_VALUES), AfterValidator(_few)]


class Nothing(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class Filters(Nothing):
    since: _Time | None = Field(None, description="From this date or time, as 2024-04-19T18:30.")
    until: _Time | None = Field(None, description="Up to, but not including, this date or time.")
    state: _Several = Field([], description="Only these states, by name or code.")
    topic: _Several = Field([], description="Only these topics, by number.")
    language: _Several = Field([], description="Only these languages, by name or code.")
    source: _Several = Field([], description="Only these sources.")
    search: _Text = Field("", description='Only posts with these words, or "this phrase".')
    message: _Text = Field("", description="Only the copies of this message, by its id.")
    target: _Several = Field([], description="Hate aimed at these targets.")
    actor: _Several = Field([], description="Posts that name these, by id or alias.")
    severity: _Several = Field([], description="Hate of these severities: low, medium, high.")
    identity_hate: bool = Field(False, description="Hate for a religion, caste or the like.")
    fake: bool = Field(False, description="Posts that resemble a fake narrative.")
    flagged: bool = Field(False, description="Posts that the model flags as hate.")

    def question(self, service: Service) -> Question:
        filters = self.model_dump(include=set(Filters.model_fields))
        return Question.of(service.database, service.campaign, filters)


class Rates(Filters):
    by: _Several = Field(
        [], description="state, target, severity, actor, topic, language, source, 5min, hour, day."
    )
    copies: bool = Field(False, description="Add the distinct messages and authors of each count.")


class _Texts(Filters):
    identities: bool = Field(False, description="Handles, links and locations. For reviewers.")

    def names_people(self, caller: Visitor) -> bool:
        if self.identities and not caller.may("reviewer"):
            raise HTTPException(403, "handles and links need a reviewer's token")
        return self.identities


class Messages(_Texts):
    limit: _Length = 20


class _Posts(_Texts):
    grouped: bool = Field(False, description="One post for each message, with its copies.")


class Page(_Posts):
    limit: _Length = 100
    offset: int = Field(0, ge=0, le=limits.DEEPEST_OFFSET)


class Export(_Posts):
    format: ExportFormat = "csv"


class Incidents(Nothing):
    resolved_too: bool = False
    limit: _Length = 100
