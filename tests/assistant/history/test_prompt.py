"""What goes back to a model of replies that were stopped, failed, thought or called tools."""

import pytest

from assistant import catalog
from assistant.actions.replies import send_message
from assistant.history.prompt_builder import PromptBuilder
from assistant.history.replies import NO_RESULT
from conversations.actions import create_conversation
from conversations.models import Message
from providers.base import ProviderError
from providers.prompt import PromptMessage, Reasoning, ToolCall
from streams.log.ending import Ending, end
from tests.assistant.chat_models import add_model

STEP = {"type": "step-start"}
SIGNATURE = {"anthropic": {"signature": "s"}}


def text(words):
    return {"type": "text", "text": words}


def thought(words, **fields):
    return {"type": "reasoning", "text": words, **fields}


def call(state, **fields):
    return {"type": "dynamic-tool", "toolName": "clock", "toolCallId": "c", "state": state, **fields}


def history_after(user, *replies, model=None, last="Next?"):
    conversation = create_conversation(user)[0].conversation_id
    for number, parts in enumerate(replies):
        Message.objects.filter(pk=send_message(user, conversation, f"Q{number}").reply.pk).update(parts=parts)
    reply = send_message(user, conversation, last, model=model).reply
    chosen = catalog.find(reply.model, user.pk)
    return PromptBuilder(reply, chosen).fit(chosen.prompt_tokens or 10**7)


@pytest.mark.parametrize(
    "parts", [[], [STEP, text(" \n")], [STEP, thought("Hm", providerMetadata=SIGNATURE)]]
)
def test_a_reply_that_said_nothing_is_left_out_whole(ada, parts):
    assert history_after(ada, parts).messages == (PromptMessage("user", "Q0\n\nNext?"),)


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        (
            call("output-available", input={"a": 1}, output={"h": 9}),
            ToolCall("c", "clock", {"a": 1}, '{"h": 9}'),
        ),
        (call("output-available", input={}, output=""), ToolCall("c", "clock", {}, '""')),
        (
            call("output-error", input="half", errorText="Stopped."),
            ToolCall("c", "clock", {}, "Stopped.", True),
        ),
        (call("input-streaming", toolName="my clock!"), ToolCall("c", "my_clock_", {}, NO_RESULT, True)),
        (call("input-streaming"), ToolCall("c", "clock", {}, NO_RESULT, True)),
    ],
)
def test_every_call_goes_back_with_a_result_in_its_own_step(ada, part, expected):
    _, first, second, _ = history_after(ada, [STEP, part, STEP, text("Nine.")]).messages

    assert (first, second) == (
        PromptMessage("assistant", "", tool_calls=(expected,)),
        PromptMessage("assistant", "Nine."),
    )


def test_only_signed_thoughts_go_back_and_only_to_the_model_that_had_them(ada):
    add_model()
    parts = [STEP, thought("Cut o"), thought("Whole", providerMetadata=SIGNATURE), text("Yes.")]

    same, other = (history_after(ada, parts, model=model).messages[1] for model in (None, "house:big"))

    assert (same.reasoning, other.reasoning) == ((Reasoning("Whole", SIGNATURE),), ())


def test_the_oldest_turns_that_do_not_fit_are_left_out_and_counted(ada):
    add_model(context_tokens=1000)

    history = history_after(ada, [text("a" * 2000)], [text("b" * 2000)], model="house:big")

    assert ([message.text[:2] for message in history.messages], history.omitted) == (["Q1", "bb", "Ne"], 2)


@pytest.mark.parametrize(
    ("code", "first", "sent"),
    [
        ("prompt_filtered", "First", "[A message is left out here, since a content filter blocked it.]"),
        (
            "context_too_long",
            "x" * 1000,
            "[A message was too long for you, so some or all of it is left out here.]",
        ),
        ("context_too_long", "It was the history that was too long", "It was the history that was too long"),
        ("stalled", "First", "First"),
    ],
)
def test_a_message_that_a_model_would_not_take_is_kept_from_it_but_not_from_others(ada, code, first, sent):
    add_model()
    conversation = create_conversation(ada)[0].conversation_id
    end(send_message(ada, conversation, first).reply.pk, Ending.failed(ProviderError(code, "No.")))

    for model, text in ((None, sent), ("house:big", first)):
        reply = send_message(ada, conversation, "Next", model=model).reply
        history = PromptBuilder(reply, catalog.find(reply.model, ada.pk)).fit(10**6)
        assert (history.messages[0].text.split("\n\n")[0], history.refused) == (text, text != first)
