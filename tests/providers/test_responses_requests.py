import json

import pytest
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

from providers.base import CallRefused, Options
from providers.events import Finish
from providers.openai_responses import OpenAIResponses
from providers.openai_responses.request import body_of
from providers.prompt import Image, PromptMessage, Reasoning, Request, TextPart, Tool, ToolCall
from tests.harness.client import Client, text_of
from tests.providers.responses_streams import message, said, stream, thought
from tests.providers.typed_streams import UNSEEN, collect, conforms, served, wire

HI = PromptMessage("user", "Hi")
SEALED = Reasoning("Hm", {"openai": {"itemId": "rs_1", "reasoningEncryptedContent": "sealed"}})
SENT_BACK = thought("Hm", encrypted_content="sealed")
HELLO = wire(stream([SENT_BACK, message(said("Hello"))]))
REFUSAL = (400, json.dumps({"error": {"code": "invalid_encrypted_content", "message": UNSEEN}}).encode())


def body(*messages, tools=(), model="m", **options):
    built = body_of(Request(messages, tools=tools), model, Options(**options))
    assert conforms(built, ResponseCreateParamsStreaming)
    return built


@pytest.fixture
def model(provider):
    return OpenAIResponses("m", Options(base_url=provider.url, api_key="key"))


def test_the_sdks_types_catch_a_key_too_many_or_too_few():
    for wrong in ({"stores": False}, {"input": [{"type": "reasoning", "summary": []}]}):
        assert not conforms(body(HI) | wrong, ResponseCreateParamsStreaming)


def test_a_conversation_goes_out_whole_and_is_not_stored():
    raw, foreign = Reasoning("So", {"openai": {"itemId": "rs_2"}}), Reasoning("No", {"anthropic": {}})
    calls = (ToolCall("a", "search", {"q": "é"}, "Found"), ToolCall("b", "search", {}, "Broke", failed=True))
    sent = body(
        PromptMessage("system", "Be brief"),
        PromptMessage("user", "", images=(Image("image/png", b"png"),)),
        PromptMessage("assistant", "Wait", reasoning=(SEALED, foreign, raw), tool_calls=calls),
        tools=(Tool("search", "Finds", {"type": "object"}),),
    )

    assert (sent["store"], sent["include"]) == (False, ["reasoning.encrypted_content"])
    assert [(tool["name"], tool["strict"]) for tool in sent["tools"]] == [("search", False)]
    assert sent["input"] == [
        {"role": "system", "content": [{"type": "input_text", "text": "Be brief"}]},
        {
            "role": "user",
            "content": [{"type": "input_image", "image_url": "data:image/png;base64,cG5n", "detail": "auto"}],
        },
        SENT_BACK,
        thought(id="rs_2", content=[{"type": "reasoning_text", "text": "So"}]),
        {"role": "assistant", "content": "Wait"},
        {"type": "function_call", "call_id": "a", "name": "search", "arguments": '{"q": "é"}'},
        {"type": "function_call", "call_id": "b", "name": "search", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "a", "output": "Found"},
        {"type": "function_call_output", "call_id": "b", "output": "Broke"},
    ]


def test_blank_messages_and_reasoning_that_led_to_nothing_are_left_out():
    blanks = PromptMessage("user", " "), PromptMessage("assistant", "\n", reasoning=(SEALED,))

    assert body(*blanks, HI) == body(HI)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I will look.\n\nIt is", [("I will look.", "commentary"), ("\n\nIt is", None)]),
        ("I will", [("I will", None)]),
    ],
    ids=["whole", "shortened to fit"],
)
def test_a_phase_covers_the_text_since_the_last_one(text, expected):
    ended = TextPart("look.", {"openai": {"phase": "commentary"}})
    step = PromptMessage("assistant", text, text_parts=(TextPart("I will "), ended, TextPart("\n\nIt is")))

    assert [(item["content"], item.get("phase")) for item in body(step)["input"]] == expected


def test_a_thought_that_was_closed_twice_goes_back_once():
    step = PromptMessage(
        "assistant", "Hello", reasoning=(Reasoning("Hm", {"openai": {"itemId": "rs_1"}}), SEALED)
    )

    assert body(step)["input"][:-1] == [SENT_BACK]


@pytest.mark.parametrize(
    ("options", "added"),
    [
        ({"temperature": 0.0}, {"temperature": 0.0}),
        (
            {"temperature": 0.5, "reasoning_effort": "none"},
            {"temperature": 0.5, "reasoning": {"effort": "none"}},
        ),
        (
            {"temperature": 0.5, "reasoning_effort": "low"},
            {"reasoning": {"effort": "low", "summary": "auto"}},
        ),
        ({"max_output_tokens": 900}, {"max_output_tokens": 900}),
        ({"max_output_tokens": 1}, {"max_output_tokens": 16}),
        ({"prefill": True}, {}),
    ],
)
def test_only_options_that_go_together_are_sent(options, added):
    assert body(HI, **options) == body(HI) | added


@pytest.mark.parametrize(
    ("name", "reasoning"),
    [("gpt-5.5", {"summary": "auto"}), ("a-deployment", {"summary": "auto"}), ("gpt-4.1", None)],
)
def test_a_model_that_may_reason_unasked_is_asked_for_a_summary_so_that_it_is_not_silent(name, reasoning):
    assert body(HI, model=name).get("reasoning") == reasoning


@pytest.mark.parametrize(("effort", "left"), [(None, None), ("high", {"effort": "high"})])
async def test_an_account_that_may_not_have_summaries_is_asked_again_without(provider, effort, left):
    model = OpenAIResponses("m", Options(base_url=provider.url, reasoning_effort=effort))
    request = Request((HI, PromptMessage("assistant", "Hello", reasoning=(SEALED,)), HI))
    refusal = (
        400,
        json.dumps({"error": {"code": "unsupported_value", "param": "reasoning.summary"}}).encode(),
    )

    seen = await served(provider, collect(model.stream(request)), refusal, (200, HELLO))

    assert seen[-1] == Finish("stop")
    assert provider.calls[1].body.get("reasoning") == left
    assert SENT_BACK in provider.calls[1].body["input"]


async def test_models_are_listed_with_the_key(provider, model):
    names = await served(provider, model.list_models(), (200, b'{"data": [{"id": "a"}, {"id": "b"}]}'))

    assert names == ["a", "b"]
    assert (provider.calls[0].path, provider.calls[0].headers["Authorization"]) == (
        "/v1/models",
        "Bearer key",
    )


async def test_reasoning_that_is_refused_is_dropped_once(provider, model):
    request = Request((HI, PromptMessage("assistant", "Hello", reasoning=(SEALED,)), HI))

    seen = await served(provider, collect(model.stream(request)), REFUSAL, REFUSAL, (200, HELLO))

    assert seen[-1] == Finish("stop")
    assert [SENT_BACK in call.body["input"] for call in provider.calls] == [True, True, False]


async def test_a_model_that_cannot_reason_is_asked_again_without_a_wish_for_it(provider, model):
    error = {"message": "Encrypted content is not supported with this model.", "param": "include"}
    refusal = (400, json.dumps({"error": error}).encode())

    seen = await served(provider, collect(model.stream(Request((HI,)))), refusal, (200, HELLO))

    assert seen[-1] == Finish("stop")
    assert ["include" in call.body for call in provider.calls] == [True, False]


@pytest.mark.parametrize(
    ("reasoning", "answers"), [((), [REFUSAL] * 2), ((SEALED,), [REFUSAL] * 4), ((SEALED,), [(429, b"")])]
)
async def test_a_refusal_that_is_not_about_reasoning_stands(provider, model, reasoning, answers):
    request = Request((HI, PromptMessage("assistant", "Hello", reasoning=reasoning), HI))

    with pytest.raises(CallRefused):
        await served(provider, collect(model.stream(request)), *answers)

    assert len(provider.calls) == len(answers)


def test_reasoning_and_phases_go_back_on_the_next_turn_and_a_contradiction_is_kept_nowhere(
    site, provider, ada
):
    site.env["STEADYCHAT_MODEL"] = "openai-responses:m"
    client = Client(ada, server := site.serve())
    conversation = client.conversation(title="Named")
    first = client.send("Hi", conversation)
    remark = message(said("So.")) | {"phase": "commentary"}
    final = message(said("Hello"), id="msg_2") | {"phase": "final_answer"}
    provider.next_call().write(wire(stream([SENT_BACK, remark, final])))
    answered = client.ended(first)

    second = client.send("And?", conversation)
    call = provider.next_call()
    call.write(wire([*stream([message(said("So"))])[:-1], stream([message(said(UNSEEN))])[-1]]))
    failed = client.ended(second)

    assert (answered["status"], text_of(answered), text_of(answered, "reasoning")) == (
        "complete",
        "So.\n\nHello",
        "Hm",
    )
    assert call.path == "/v1/responses"
    assert call.body["input"][1:4] == [
        SENT_BACK,
        {"role": "assistant", "content": "So.", "phase": "commentary"},
        {"role": "assistant", "content": "Hello", "phase": "final_answer"},
    ]
    assert (failed["status"], text_of(failed), len(provider.calls)) == ("failed", "So", 2)
    assert UNSEEN not in repr([failed, client.frames(second), server.output])
