"""Sound samples, damaged at random."""

import copy
import io
import zipfile

from hypothesis import strategies as st

RANDOM = st.randoms(use_true_random=True)  # seeded by Hypothesis, and quick to draw from

# fmt: off
PIECES = [
    *",;|\t\"'\\\n\r\x00{}[]<>&#@:/.-+*= ", "\ufeff", "\u2068", "\u3164", "\u0301", "ﷺ", "वो", "்",
    "😀", "४", "²", "NaN", "null", "inf", "1e999", "9" * 30, "9" * 4_400, "0001", "9999", "+23:59",
    "Z", " pm", "IST", "b'\\x", "\\ud83d", "\\udc00", "\\u0000", "<U+0000D800>", "<![x ]>", "&amp;",
    "&#" + "9" * 4_400, "RT @a: ", "https://", " OR ",
]
VALUES = [
    None, True, 0, -1, 1.5, 10**30, 1e300, float("nan"), "", [], {}, [[]], [None], [{}], ["a"],
    {"a": 1}, {"$date": {}}, {"0": {}}, "0001-01-01T00:00:00+05:30", "9999-12-31T23:59:59-23:00",
    "2024-04-19T06:30:00", "\ud83d", "\udc00", "x" * 3_000, *PIECES,
]
# fmt: on


def damaged(sample, random):
    """Text or bytes, with a few stretches cut, repeated or replaced."""
    is_text = isinstance(sample, str)
    for _ in range(random.randint(1, 3)):
        start = random.randint(0, len(sample))
        end = start + random.choice([0, 0, 1, 1, 2, 4, 20])
        piece = random.choice(PIECES)
        choices = [sample[:0], sample[start:end] * 3, piece if is_text else piece.encode()]
        choices.append(piece if is_text else random.randbytes(end - start))
        sample = sample[:start] + random.choice(choices) + sample[end:]
    return sample


def flipped(sample, random):
    """With a few bytes changed in place, so that a binary format's offsets still hold."""
    content = bytearray(sample)
    for _ in range(random.randint(1, 3)):
        content[random.randrange(len(content))] = random.choice([0, 255, random.randrange(256)])
    return bytes(content)


def altered(value, random, values=VALUES):
    """A copy of nested objects and lists, with a value or two dropped, damaged or replaced."""
    value = copy.deepcopy(value)
    for _ in range(random.randint(1, 2)):
        if not (slots := list(_slots(value))):
            break
        holder, key = random.choice(slots)
        if random.random() < 0.15:
            del holder[key]
        elif isinstance(holder[key], str) and random.random() < 0.4:
            holder[key] = damaged(holder[key], random)
        else:
            holder[key] = copy.deepcopy(random.choice(values))
    return value


def _slots(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _slots(value[key])


def zipped(members, method=zipfile.ZIP_DEFLATED):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return saved.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
