"""The body of a request to the Messages API, with only what the model will accept."""

import base64
import re
from collections.abc import Iterator
from itertools import groupby

from providers.anthropic.wire import VENDOR
from providers.base import Json, Options, Unsupported, require_carried
from providers.controls import JsonFormat, NamedTool, Sampling, ToolChoice
from providers.prompt import Image, PromptMessage, Reasoning, Request, Tool, ToolCall

CONTROLS = frozenset({"tool_choice", "response_format", "stop", "temperature", "top_p", "top_k"})

# The versions of Claude with which the rules changed.
LONG_ANSWERS = (4, 0)
ADAPTIVE = (4, 6)  # an effort takes the place of a budget, and prefill ends
NO_SAMPLING = (4, 7)
THINKS_UNASKED = (5, 0)  # and most cannot be told not to

# With no summary, a long thought sends nothing but pings, and cannot be told from a stall.
SUMMARISED = {"type": "adaptive", "display": "summarized"}
SMALLEST_BUDGET = 1024
BUDGETS = {"minimal": SMALLEST_BUDGET, "low": 2048, "medium": 8192, "high": 16_000}
_VERSION = re.compile(r"claude-(?:[a-z]+-)?(\d{1,2})(?!\d)(?:[-.](\d{1,2})(?!\d))?")


def body_of(request: Request, model: str, options: Options) -> Json:
    require_carried(request, CONTROLS)
    version = _version(model)
    max_tokens = options.max_output_tokens or (32_000 if version >= LONG_ANSWERS else 8192)
    effort = None if request.prefill else options.reasoning_effort  # thinking cannot follow a prefill
    body: Json = {"model": model, "stream": True, "max_tokens": max_tokens, "messages": _messages(request)}
    body |= _thinking(effort, version, max_tokens)
    if "thinking" in body or version >= NO_SAMPLING:
        _require_default_sampling(request.sampling, "" if version >= NO_SAMPLING else "while it reasons")
    else:
        body |= _sampling(request.sampling, options)
    if system := [block for each in request.messages if each.role == "system" for block in _text(each.text)]:
        body["system"] = system
    if request.tools:
        body["tools"] = [_tool(tool) for tool in request.tools]
    if request.tools and request.tool_choice:
        body["tool_choice"] = _tool_choice(request.tool_choice, body.get("thinking", {}))
    if request.response_format:
        body["output_config"] = body.get("output_config", {}) | {"format": _format(request.response_format)}
    if request.stop:
        body["stop_sequences"] = list(request.stop)
    return body


def _require_default_sampling(sampling: Sampling, when: str) -> None:
    for name, value in sampling.given.items():
        if name == "top_k" or value != 1:
            raise Unsupported(name, when)


def _sampling(sampling: Sampling, options: Options) -> Json:
    if (sampling.temperature or 0) > 1:
        raise Unsupported("temperature", "above 1")
    if options.temperature is None or sampling.top_p is not None:  # newer models reject the two together
        return sampling.given
    return {"temperature": min(options.temperature, 1)} | sampling.given


def _tool_choice(choice: ToolChoice, thinking: Json) -> Json:
    if choice in ("auto", "none"):
        return {"type": choice}
    if "budget_tokens" in thinking:
        raise Unsupported("tool_choice", "that forces a call while it reasons")
    return {"type": "tool", "name": choice.name} if isinstance(choice, NamedTool) else {"type": "any"}


def _format(wanted: JsonFormat) -> Json:
    if wanted.schema is None:
        raise Unsupported("response_format", "without a schema")
    return {"type": "json_schema", "schema": wanted.schema}


def with_extras(body: Json) -> Json:
    """Adds the prompt cache and the summary of unasked thinking, which a gateway may refuse."""
    body = _with_cache_marks(body)
    if _version(body["model"]) >= THINKS_UNASKED:
        return {"thinking": SUMMARISED} | body
    return body


def _with_cache_marks(body: Json) -> Json:
    """Marks where the next call, or another conversation, can take the prompt up from the cache.

    The API looks only 20 blocks back from a mark, and a step with many calls adds more than that. So
    the place of the previous call's last mark is marked again.
    """
    messages = list(body["messages"])
    if len(messages) == 1 and not body.keys() & {"system", "tools"}:
        return body  # such as a request for a summary: writing costs extra, and nothing would read it
    turns = [place for place, message in enumerate(messages) if message["role"] == "user"]
    for place in turns[-2:]:
        messages[place] = {"role": "user", "content": _marked(messages[place]["content"])}
    opening = {name: _marked(body[name]) for name in ("tools", "system") if name in body}
    return body | opening | {"messages": messages}


def _marked(blocks: list[Json]) -> list[Json]:
    return [*blocks[:-1], blocks[-1] | {"cache_control": {"type": "ephemeral"}}]


def accepts_prefill(model: str) -> bool:
    return _version(model) < ADAPTIVE


def _version(model: str) -> tuple[int, int]:
    """Other makers' models follow the oldest rules, and a Claude with no number the newest."""
    if match := _VERSION.search(model.lower()):
        return int(match[1]), int(match[2] or 0)
    return THINKS_UNASKED if "claude" in model.lower() else (0, 0)


def _thinking(effort: str | None, version: tuple[int, int], max_tokens: int) -> Json:
    if effort not in BUDGETS:
        return {"output_config": {"effort": "low"}} if effort and version >= THINKS_UNASKED else {}
    if version >= ADAPTIVE:
        return {
            "thinking": SUMMARISED,
            "output_config": {"effort": "low" if effort == "minimal" else effort},
        }
    budget = max(min(BUDGETS[effort], max_tokens // 2), SMALLEST_BUDGET)
    return {"thinking": {"type": "enabled", "budget_tokens": budget}} if budget < max_tokens else {}


def _messages(request: Request) -> list[Json]:
    prefill = PromptMessage("assistant", request.prefill.rstrip())  # white space at its end is rejected
    blocks = (block for message in (*request.messages, prefill) for block in _blocks(message))
    return [
        {"role": role, "content": [block for _, block in run]}
        for role, run in groupby(blocks, key=lambda each: each[0])
    ]


def _blocks(message: PromptMessage) -> Iterator[tuple[str, Json]]:
    """Each with the role that says it, since the results of calls are the user's."""
    if message.role == "user":
        yield from (("user", block) for block in [*map(_image, message.images), *_text(message.text)])
    elif message.role == "assistant" and (said := [*_text(message.text), *map(_call, message.tool_calls)]):
        thoughts = [_thought(each) for each in message.reasoning if VENDOR in each.metadata]
        yield from (("assistant", block) for block in [*thoughts, *said])
        yield from (("user", _result(call)) for call in message.tool_calls)


def _text(text: str) -> list[Json]:
    return [{"type": "text", "text": text}] if text.strip() else []


def _image(image: Image) -> Json:
    data = base64.b64encode(image.data).decode()
    return {"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": data}}


def _thought(thought: Reasoning) -> Json:
    seal = thought.metadata[VENDOR]
    if "redactedData" in seal:
        return {"type": "redacted_thinking", "data": seal["redactedData"]}
    return {"type": "thinking", "thinking": thought.text, "signature": seal.get("signature", "")}


def _call(call: ToolCall) -> Json:
    return {"type": "tool_use", "id": call.id, "name": call.name, "input": call.input}


def _result(call: ToolCall) -> Json:
    content = call.result if call.result.strip() else "(empty)"
    return {"type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": call.failed}


def _tool(tool: Tool) -> Json:
    schema = {"type": "object"} | tool.parameters
    return {"name": tool.name, "description": tool.description, "input_schema": schema}
