import pytest

from providers.base import ProviderError
from providers.sse import EVENT_BYTES, Payloads
from tests.providers.splitting import splits

BOM = b"\xef\xbb\xbf"
RESPONSES = {
    "line feeds": (b"data: 1\n\ndata: 2\n\n", [b"1", b"2"]),
    "CRLF": (b"data: 1\r\ndata: 2\r\n\r\ndata: 3\r\n\r\n", [b"1\n2", b"3"]),
    "bare returns": (b"data: 1\r\rdata: 2\r\r", [b"1", b"2"]),
    "a byte order mark": (BOM + b"data: 1\n\n", [b"1"]),
    "no space, or two": (b"data:1\n\ndata:  2\n\n", [b"1", b" 2"]),
    "comments and other fields": (b"\n: hi\n\nevent: x\nid: 7\ndata: 1\n: hi\nretry: 5\n\n", [b"1"]),
    "a comment wrapped as data": (b"data: 1\n\ndata: : keep-alive\n\ndata::\ndata: 2\n\n", [b"1", b"2"]),
    "a colon that goes on from a line": (b'data: {"a"\ndata: : 1}\n\n', [b'{"a"\n: 1}']),
    "no last blank line": (b"data: 1\n\ndata: 2", [b"1", b"2"]),
    "Unicode's own line breaks": ("data: é\u2028\x85😀\n\n".encode(), ["é\u2028\x85😀".encode()]),
    "plain JSON": (BOM + b' \n{"a":\n\n1}', [b'{"a":\n\n1}']),
    "an error field": (b'error: {"code":500}\n\n', [b'{"error": {"code":500}}']),
    "only white space": (b" \r\n", []),
}


def read(chunks):
    payloads = Payloads()
    return [payload for chunk in chunks for payload in payloads.feed(chunk)] + payloads.close()


@pytest.mark.parametrize(("response", "expected"), RESPONSES.values(), ids=RESPONSES)
def test_the_payloads_are_the_same_wherever_the_bytes_are_split(response, expected):
    for chunks in splits(response):
        assert read(chunks) == expected, chunks


@pytest.mark.parametrize("ending", [b"\n\n", b"\r\r", b"\r\n\r"])
def test_an_event_does_not_wait_for_the_next(ending):
    assert Payloads().feed(b"data: 1" + ending) == [b"1"]


def test_a_web_page_is_refused():
    for chunks in splits(BOM + b"\n<html>"):
        with pytest.raises(ProviderError, match="web page"):
            read(chunks)


@pytest.mark.parametrize(("start", "end"), [(b"data: ", b""), (b"{", b""), (b"data: ", b"\ndata: ")])
def test_an_endless_event_is_refused(start, end):
    with pytest.raises(ProviderError, match="in one event"):
        read([start, *[b"x" * (EVENT_BYTES // 8) + end] * 9])


def test_the_limit_is_on_one_event_and_not_on_the_response():
    assert len(read([b"data: " + b"x" * (EVENT_BYTES // 8) + b"\n\n"] * 9)) == 9
