"""Messages of a chat exported from WhatsApp, on Android or iOS."""

import re
from collections.abc import Iterator

from chunav_core.post import MAX_TEXT, TOO_LONG
from chunav_ingest.rows import BadRow, Line, Record, unreadable

_HALF_DAY = r"[ap]\.?\s?m\.?|पूर्वाह्न|अपराह्न|முற்பகல்|பிற்பகல்"
_AFTERNOON = ("p", "P", "अ", "பி")
HEADING = re.compile(
    r"[\u200e\u200f\ufeff]*(?P<ios>\[)?(?P<date>\d{1,4}[/.-]\d\d?[/.-]\d{1,4}),?\s"
    rf"(?:(?P<before>{_HALF_DAY})\s)?(?P<clock>\d\d?[:.]\d\d(?:[:.]\d\d)?)"
    rf"(?:\s?(?P<after>{_HALF_DAY}))?(?(ios)\]|\s[-–])\s"
    r'(?:(?P<sender>[^:"“\n]{1,100}): ?)?',
    re.IGNORECASE,
)
CHAT_FILE = re.compile(r"(?:^|/)(?:_chat|WhatsApp Chat[^/]*)\.txt$")
_CHAT_NAME = re.compile(r"WhatsApp Chat (?:with|-) (.+?)(?: ?\(\d+\))?(?:\.(?:txt|zip|gz))*$")
_PLACEHOLDER = re.compile(
    r"\A\u200e.*"  # iOS marks its own words so
    r"|\A.* \(file attached\)$"
    r"|\A(?:null|This message was deleted|You deleted this message|Waiting for this message)\.?$"
    r"|\A(?:Missed (?:voice|video) call|<मीडिया[^<>\n]{0,40}>)$"
    r"|<(?:attached: [^<>\n]{1,300}|[\w ]{1,30} omitted|This message was edited)>"
    r"|(?:\A|\u200e)(?:image|video|audio|sticker|GIF|document|Contact card) omitted$",
    re.MULTILINE,
)
_LONGEST = 2 * MAX_TEXT  # characters of a message, with its heading and placeholders
_MARKS = " \n\u00a0\u200e\u200f\u202a\u202c\u202f"


def read_chat(lines: Iterator[Line], file_name: str) -> Iterator[Record | BadRow]:
    """A notice, or an attachment with no caption, has no text. The first line is a heading."""
    name = _CHAT_NAME.search(file_name.encode(errors="replace").decode())
    chat = name[1] if name else ""
    message: list[Line] = []
    size = 0
    for line in lines:
        if message and HEADING.match(line.text):
            yield _record(message, chat)
            message, size = [], 0
        if size <= _LONGEST:
            message.append(line)
            size += len(line.text)
    yield _record(message, chat)


def _record(message: list[Line], chat: str) -> Record | BadRow:
    whole = "".join(line.text for line in message)
    heading, reason = HEADING.match(whole), next(filter(None, map(unreadable, message)), None)
    if reason or not heading:
        return BadRow(message[0].number, reason or "not a WhatsApp message", whole)
    if len(whole) > _LONGEST:
        return BadRow(message[0].number, TOO_LONG, whole)
    time = f"{heading['date']} {heading['clock']}"
    if half := heading["before"] or heading["after"]:
        time += " pm" if half.startswith(_AFTERNOON) else " am"
    sender = (heading["sender"] or "").strip(_MARKS + "~")
    text = _PLACEHOLDER.sub("", whole[heading.end() :]).strip(_MARKS) if sender else ""
    values = {"whatsapp_chat": chat, "time": time, "sender": sender, "text": text}
    return Record(message[0].number, values)
