from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from assistant.metering.call import Dropped
from assistant.models import Usage
from assistant.turn.retries import MOST_CALLS, Retries
from providers.base import ProviderError
from providers.failures import retry_after
from tests.harness.client import Client, text_of
from tests.harness.provider import chunk


def failure(code, wait=None):
    error = ProviderError(code, "Why.")
    error.retry_after = wait
    return error


def waits(errors, progressed=False):
    retries = Retries()
    return [retries.wait_after(error, progressed=progressed) for error in errors]


def test_waits_double_and_then_it_gives_up(settings):
    settings.RETRIES = 3

    *pauses, last = waits([failure("provider_overloaded")] * 4)

    assert (pauses, last) == (pytest.approx([1, 2, 4], rel=0.25), None)


def test_retry_after_is_obeyed_unless_it_is_too_long_and_only_passing_failures_are_retried(settings):
    settings.RETRIES = 6

    assert waits([failure("rate_limited", 17), failure("rate_limited", 61), failure("provider_auth")]) == [
        17,
        None,
        None,
    ]


def test_calls_that_bring_text_go_on_at_once_but_not_for_ever():
    assert waits([Dropped()] * MOST_CALLS, progressed=True) == [0] * (MOST_CALLS - 1) + [None]


def test_retry_after_is_seconds_or_a_date():
    soon = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)

    found = [retry_after({"Retry-After": value}) for value in ("1.5", soon, "-1", "nan", "soon", "")]

    assert found == [1.5, pytest.approx(3600, abs=60), None, None, None, None]


@pytest.fixture
def client(site, ada):
    site.env["STEADYCHAT_RETRIES"] = "3"
    return Client(ada, site.serve())


def notices(message):
    return [part["data"] for part in message["parts"] if part["type"] == "data-progress"]


def refuse(call, wait):
    call.respond(429, **{"Retry-After": wait})
    call.drop()


def test_a_refusal_is_retried_and_costs_nothing(client, provider):
    reply = client.send()
    refuse(provider.next_call(), "0.1")

    provider.next_call().answer("At last")

    message = client.ended(reply)
    assert (text_of(message), "continued" in message["metadata"]) == ("At last", False)
    assert [notice["done"] for notice in notices(message)] == [True]
    assert (message["metadata"]["usage"], Usage.objects.count()) == ({"inputTokens": 7, "outputTokens": 3}, 2)


def test_the_wait_shows_in_the_reply_and_can_be_stopped(client, provider):
    reply = client.send()
    refuse(provider.next_call(), "60")

    (notice,) = notices(client.until(reply, notices))
    client.stop(reply)

    assert notice["label"] == "The provider is limiting how fast it is asked. Trying again in 60 s"
    assert (client.ended(reply)["status"], len(provider.calls)) == ("canceled", 1)


def test_a_call_to_a_tool_is_closed_whether_it_was_cut_off_or_made_up(client, provider):
    def tool_call(arguments, finish=None):
        return chunk(
            finish,
            tool_calls=[{"index": 0, "id": "1", "function": {"name": "clock", "arguments": arguments}}],
        )

    reply = client.send()
    (first := provider.next_call()).write(tool_call('{"zo'))
    first.drop()
    (second := provider.next_call()).write(tool_call('{"zone": "UTC"}', "tool_calls"))
    second.drop()
    provider.next_call().answer("I have no clock.")

    calls = [part for part in client.ended(reply)["parts"] if "toolCallId" in part]

    assert [(part["state"], part["input"]) for part in calls] == [
        ("output-error", {}),
        ("output-error", {"zone": "UTC"}),
    ]
    client.send("And?", reply["conversation"])
    assert [message["role"] for message in provider.next_call().body["messages"]] == [
        "user",
        "assistant",
        "tool",
        "assistant",
        "tool",
        "assistant",
        "user",
    ]


def test_a_finish_with_no_answer_is_a_failure_that_is_not_retried(client, provider):
    reply = client.send()

    (call := provider.next_call()).think("Hm.")
    call.answer(" ")

    assert (client.ended(reply)["error"]["code"], len(provider.calls)) == ("empty_reply", 1)
