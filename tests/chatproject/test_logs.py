import logging

import pytest

from tests.harness.client import Client

SECRET = "the words of a private message"


@pytest.fixture
def written(caplog):
    """What the product's own formatter makes of the records so far."""
    (console,) = (handler for handler in logging.root.handlers if handler.name == "console")
    return lambda: "\n".join(map(console.format, filter(console.filter, caplog.records)))


def failure():
    try:
        try:
            raise KeyError(SECRET)
        except KeyError as cause:
            raise ValueError(SECRET) from cause
    except ValueError as error:
        return error


def test_an_exception_is_logged_by_type_and_place_without_its_text(written):
    logging.getLogger("django.request").error("It broke", exc_info=failure())

    assert all(word in written() for word in ("It broke", "ValueError", "KeyError", "test_logs.py"))
    assert SECRET not in written()


def test_a_library_cannot_quote_an_exception_in_its_own_message(written):
    error = failure()

    logging.getLogger("daphne.server").error("Exception inside application: %s", error, exc_info=error)
    logging.getLogger("asyncio").error(f"Never retrieved\nfuture: <Task exception={error!r}>", exc_info=error)

    assert all(words in written() for words in ("inside application: ValueError", "Never retrieved"))
    assert SECRET not in written()


def test_a_library_cannot_quote_a_query_string(written):
    logging.getLogger("daphne.server").warning("%s took too long", "<WebRequest uri=/api/?q=private x=1>")

    assert "uri=/api/" in written()
    assert "private" not in written()


def test_a_servers_output_holds_no_content_and_no_secrets(ada, server, provider):
    client = Client(ada, server)
    answered = client.send("private question", client.conversation(title="private title"))
    provider.next_call().answer("private answer")
    refused = client.send("private question")
    provider.next_call().refuse(401, "the-provider-key cannot ask a private question")
    client.get("/api/conversations/?q=private")
    client.request("POST", "/api/conversations/", raw="{private")
    assert [client.ended(reply)["status"] for reply in (answered, refused)] == ["complete", "failed"]

    server.terminate()

    assert answered["id"] in server.output
    for secret in ("private", "the-provider-key", client.headers["Authorization"].split()[1], ada.email):
        assert secret not in server.output
