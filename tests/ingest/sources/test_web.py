from itertools import pairwise

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chunav_ingest.sources.source import Trouble
from chunav_ingest.sources.web import MAX_BYTES, Api, lines


@given(st.lists(st.text("aवो\u2028")), st.lists(st.integers(0, 200)))
def test_lines_do_not_depend_on_how_the_bytes_arrive(texts, cuts):
    body = b"".join(text.encode() + b"\r\n" for text in texts)
    chunks = [body[start:end] for start, end in pairwise([0, *sorted(cuts), None])]
    assert [line.decode() for line in lines(httpx.Response(200, content=iter(chunks)))] == texts


def test_an_oversized_page_is_refused(web, feed):
    with pytest.raises(Trouble, match="more than 20,000,000 bytes"):
        Api(web(lambda _: b" " * (MAX_BYTES + 1)).url).json(feed, "/page")
