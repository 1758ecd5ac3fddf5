import pytest
from anthropic.types.message_create_params import MessageCreateParamsStreaming

from providers.anthropic import Anthropic
from providers.anthropic.request import body_of, with_extras
from providers.base import Options
from providers.events import Finish, TokenCount
from providers.prompt import Image, PromptMessage, Reasoning, Request, Tool, ToolCall
from tests.harness.client import Client, text_of
from tests.providers.anthropic_streams import stream, text, thinking
from tests.providers.typed_streams import collect, conforms, served, wire

OLD, MIDDLE, NEW = "claude-haiku-4-5-20251001", "claude-sonnet-4-6", "claude-opus-5-5"
HI = PromptMessage("user", "Hi")
SIGNED = Reasoning("Hm", {"anthropic": {"signature": "signed"}})
REDACTED = {"type": "redacted_thinking", "data": "sealed"}
CONTENT = [thinking("Hm"), REDACTED, thinking("", "omitted"), text("Hello")]


def body(*messages, model=OLD, prefill="", tools=(), **options):
    built = body_of(Request(messages, prefill, tools), model, Options(**options))
    # The SDK has dropped the temperature, which the API version that we ask for still takes.
    assert conforms({k: v for k, v in built.items() if k != "temperature"}, MessageCreateParamsStreaming)
    return built


def budget(tokens):
    return {"thinking": {"type": "enabled", "budget_tokens": tokens}}


def adaptive(effort):
    return {"thinking": {"type": "adaptive", "display": "summarized"}, "output_config": {"effort": effort}}


@pytest.fixture
def model(provider):
    return Anthropic(OLD, Options(base_url=provider.url.removesuffix("/v1"), api_key="key"))


def test_a_conversation_goes_out_whole_with_each_call_answered_first_in_the_next_turn():
    thoughts = (
        SIGNED,
        Reasoning("No", {"openai": {}}),
        Reasoning("", {"anthropic": {"redactedData": "sealed"}}),
    )
    calls = (ToolCall("a", "search", {"q": 1}, " "), ToolCall("b", "search", {}, "Broke", failed=True))
    sent = body(
        PromptMessage("system", "Be brief"),
        PromptMessage("user", "", images=(Image("image/png", b"png"),)),
        PromptMessage("assistant", "", reasoning=thoughts, tool_calls=calls),
        HI,
        tools=(Tool("search", "Finds", {}),),
    )

    assert sent["system"] == [text("Be brief")]
    assert sent["tools"] == [{"name": "search", "description": "Finds", "input_schema": {"type": "object"}}]
    assert [each["role"] for each in sent["messages"]] == ["user", "assistant", "user"]
    assert [each["content"] for each in sent["messages"]] == [
        [{"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "cG5n"}}],
        [
            thinking("Hm"),
            REDACTED,
            {"type": "tool_use", "id": "a", "name": "search", "input": {"q": 1}},
            {"type": "tool_use", "id": "b", "name": "search", "input": {}},
        ],
        [
            {"type": "tool_result", "tool_use_id": "a", "content": "(empty)", "is_error": False},
            {"type": "tool_result", "tool_use_id": "b", "content": "Broke", "is_error": True},
            text("Hi"),
        ],
    ]


def test_blank_messages_and_thoughts_that_led_to_nothing_are_left_out():
    blanks = (PromptMessage(role, " \n", reasoning=(SIGNED,)) for role in ("system", "user", "assistant"))

    assert body(*blanks, HI) == body(HI)


@pytest.mark.parametrize(
    ("name", "options", "added"),
    [
        (OLD, {"temperature": 0.0}, {"temperature": 0.0}),
        (OLD, {"temperature": 1.5, "reasoning_effort": "none"}, {"temperature": 1}),
        (OLD, {"temperature": 0.5, "reasoning_effort": "medium"}, budget(8192)),
        (OLD, {"reasoning_effort": "high", "max_output_tokens": 5000}, budget(2500) | {"max_tokens": 5000}),
        (OLD, {"reasoning_effort": "high", "max_output_tokens": 1024}, {"max_tokens": 1024}),
        ("claude-sonnet-4-20250514", {"reasoning_effort": "minimal"}, budget(1024)),
        ("claude-3-7-sonnet-latest", {"reasoning_effort": "low"}, budget(2048) | {"max_tokens": 8192}),
        ("another-makers-5", {"reasoning_effort": "low"}, budget(2048) | {"max_tokens": 8192}),
        (MIDDLE, {"temperature": 0.5, "reasoning_effort": "none"}, {"temperature": 0.5}),
        (MIDDLE, {"temperature": 0.5, "reasoning_effort": "high"}, adaptive("high")),
        ("anthropic/claude-opus-4.7", {"temperature": 0.5}, {}),
        (NEW, {"reasoning_effort": "minimal"}, adaptive("low")),
        (NEW, {"reasoning_effort": "none"}, {"output_config": {"effort": "low"}}),
        ("claude-mythos-preview", {"reasoning_effort": "medium"}, adaptive("medium")),
    ],
)
def test_only_options_that_the_model_accepts_together_are_sent(name, options, added):
    assert body(HI, model=name, **options) == body(HI) | {"model": name} | added


def with_checked_extras(*messages, **options):
    built = with_extras(body(*messages, **options))
    assert conforms(built, MessageCreateParamsStreaming)
    return built


@pytest.mark.parametrize("effort", [None, "none", "high"])
@pytest.mark.parametrize("name", [NEW, "claude-sonnet-5", "claude-mythos-preview"])
def test_a_model_that_thinks_unasked_is_asked_for_a_summary_so_that_it_is_not_silent(name, effort):
    assert with_checked_extras(HI, model=name, reasoning_effort=effort)["thinking"]["display"] == "summarized"


@pytest.mark.parametrize("name", [OLD, MIDDLE, "claude-opus-4-8", "another-makers-5"])
def test_no_other_model_is_made_to_think(name):
    assert "thinking" not in with_checked_extras(HI, model=name)


def marks(blocks):
    return ["cache_control" in block for block in blocks]


def test_the_cache_is_marked_four_times_and_where_the_previous_call_ended():
    calls = tuple(ToolCall(f"c{number}", "search", {}, "Found") for number in range(30))
    history = (PromptMessage("system", "Be brief"), HI, PromptMessage("assistant", "Hello"), HI)
    tools = (Tool("clock", "Tells", {}), Tool("search", "Finds", {}))

    sent = with_checked_extras(*history, PromptMessage("assistant", "", tool_calls=calls), tools=tools)

    assert (marks(sent["tools"]), marks(sent["system"])) == ([False, True], [True])
    assert [marks(each["content"]) for each in sent["messages"]] == [
        [False],
        [False],
        [True],
        [False] * 30,
        [False] * 29 + [True],
    ]


def test_a_lone_question_is_not_written_to_the_cache():
    assert with_checked_extras(HI) == body(HI)


async def test_a_server_that_refuses_the_cache_or_the_summary_is_asked_again_without(provider):
    model = Anthropic("claude", Options(base_url=provider.url.removesuffix("/v1")))
    request = Request((PromptMessage("system", "Be brief"), HI))

    seen = await served(provider, collect(model.stream(request)), (400, b"{}"), (200, wire(stream(CONTENT))))

    assert seen[-2:] == [TokenCount(437, 5, cache_read=400, cache_write=30), Finish("stop")]
    assert [("thinking" in call.body, marks(call.body["system"])) for call in provider.calls] == [
        (True, [True]),
        (False, [False]),
    ]


def test_a_prefill_goes_without_its_last_white_space_and_without_thinking():
    sent = body(HI, prefill="One, \n", reasoning_effort="high")

    assert sent["messages"][-1] == {"role": "assistant", "content": [text("One,")]}
    assert "thinking" not in sent


def test_prefill_needs_the_operators_word_and_a_model_that_takes_it():
    cases = [(OLD, True), (OLD, False), (MIDDLE, True), (NEW, True)]

    assert [Anthropic(name, Options(prefill=on)).can_prefill for name, on in cases] == [True, *[False] * 3]


async def test_models_are_listed_with_the_key_and_the_version(provider, model):
    names = await served(provider, model.list_models(), (200, b'{"data": [{"id": "a"}], "has_more": false}'))
    (call,) = provider.calls

    assert (names, call.path) == (["a"], "/v1/models?limit=1000")
    assert (call.headers["x-api-key"], call.headers["anthropic-version"]) == ("key", "2023-06-01")


async def test_a_signature_that_no_longer_holds_is_dropped(provider, model):
    request = Request((HI, PromptMessage("assistant", "Hello", reasoning=(SIGNED,)), HI))

    seen = await served(provider, collect(model.stream(request)), (400, b"{}"), (200, wire(stream(CONTENT))))

    assert seen[-1] == Finish("stop")
    assert [thinking("Hm") in call.body["messages"][1]["content"] for call in provider.calls] == [True, False]


def test_thoughts_go_back_on_the_next_turn_exactly_as_they_came(site, provider, ada):
    site.env |= {"STEADYCHAT_MODEL": "anthropic:m", "ANTHROPIC_BASE_URL": provider.url.removesuffix("/v1")}
    client = Client(ada, site.serve())
    conversation = client.conversation(title="Named")
    first = client.send("Hi", conversation)
    provider.next_call().write(wire(stream(CONTENT)))
    answered = client.ended(first)

    client.send("And?", conversation)
    call = provider.next_call()

    assert (answered["status"], text_of(answered), text_of(answered, "reasoning")) == (
        "complete",
        "Hello",
        "Hm",
    )
    assert call.path == "/v1/messages"
    assert call.body["messages"][1] == {"role": "assistant", "content": CONTENT}
