"""The body of a request to the Responses API."""

import base64
import json
import re
from collections.abc import Collection, Iterator
from typing import Any

from providers.base import Json, Options, Unsupported, require_carried
from providers.controls import JsonFormat, NamedTool, Sampling, ToolChoice
from providers.openai_responses.wire import GAP, VENDOR
from providers.prompt import Image, PromptMessage, Reasoning, Request, TextPart, Tool

CONTROLS = frozenset({"tool_choice", "response_format", "temperature", "top_p"})
FEWEST_OUTPUT_TOKENS = 16
NEVER_REASONS = re.compile(r"gpt-[34]|-chat-latest")


def body_of(request: Request, model: str, options: Options) -> Json:
    require_carried(request, CONTROLS)
    body = {
        "model": model,
        "stream": True,
        "store": False,
        "include": ["reasoning.encrypted_content"],
        "input": [item for message in request.messages for item in _items(message)],
    }
    if request.tools:
        body["tools"] = [_tool(tool) for tool in request.tools]
    if request.tools and request.tool_choice:
        body["tool_choice"] = _tool_choice(request.tool_choice)
    if request.response_format:
        body["text"] = {"format": _format(request.response_format)}
    return body | dict(_settings(model, options, request.sampling))


def reworded(body: Json, rejected: Collection[str]) -> Json:
    """A model that does not reason may refuse to be asked for its reasoning.

    OpenAI refuses summaries to an organisation that it has not verified. Other servers word that as
    they like, so any rejection that is not explained otherwise is tried without one.
    """
    body = dict(body)
    if "include" in rejected and "include" in body:
        del body["include"]
        return body
    effort = body.pop("reasoning", {}).get("effort")
    if effort:
        body["reasoning"] = {"effort": effort}
    return body


def _tool_choice(choice: ToolChoice) -> Json | str:
    return {"type": "function", "name": choice.name} if isinstance(choice, NamedTool) else choice


def _format(wanted: JsonFormat) -> Json:
    if wanted.schema is None:
        return {"type": "json_object"}
    return {"type": "json_schema", "name": wanted.name, "schema": wanted.schema, "strict": wanted.strict}


def _settings(model: str, options: Options, sampling: Sampling) -> Iterator[tuple[str, Any]]:
    reasons = options.reasoning_effort not in (None, "none")
    reasons_unasked = not options.reasoning_effort and not NEVER_REASONS.search(model)
    reasoning = {"effort": options.reasoning_effort} if options.reasoning_effort else {}
    if reasons or reasons_unasked:  # without a summary, long reasoning is as silent as a stall
        reasoning["summary"] = "auto"
    if reasoning:
        yield "reasoning", reasoning
    if options.temperature is not None and not reasons:  # the two together are rejected
        yield "temperature", options.temperature
    for name, value in sampling.given.items():
        if reasons and value != 1:  # the default of both temperature and top_p
            raise Unsupported(name, "while it reasons")
        if not reasons:
            yield name, value
    if options.max_output_tokens:
        yield "max_output_tokens", max(options.max_output_tokens, FEWEST_OUTPUT_TOKENS)


def _items(message: PromptMessage) -> Iterator[Json]:
    if message.role == "assistant":
        yield from _step(message)
        return
    text = [{"type": "input_text", "text": message.text}] if message.text.strip() else []
    if content := [*map(_image, message.images), *text]:
        yield {"role": message.role, "content": content}


def _step(step: PromptMessage) -> Iterator[Json]:
    if step.text.strip() or step.tool_calls:  # reasoning that led to nothing is rejected
        thoughts = [_thought(each) for each in step.reasoning if "itemId" in each.metadata.get(VENDOR, {})]
        yield from {thought["id"]: thought for thought in thoughts}.values()  # and so is an id used twice
    yield from _messages(step)
    for call in step.tool_calls:
        arguments = json.dumps(call.input, ensure_ascii=False)
        yield {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments}
    for call in step.tool_calls:
        yield {"type": "function_call_output", "call_id": call.id, "output": call.result}


def _messages(step: PromptMessage) -> Iterator[Json]:
    """Without its phase, a model takes its own "Let me look" for a final answer, and learns to stop there."""
    is_whole = "".join(part.text for part in step.text_parts) == step.text  # it may have been shortened
    parts = step.text_parts if is_whole else (TextPart(step.text),)
    unended = ""  # a thought or a takeover can split one message into parts, of which the last has the phase
    for part in parts:
        unended += part.text
        if (phase := part.metadata.get(VENDOR, {}).get("phase")) and unended.strip():
            yield {"role": "assistant", "content": unended.removeprefix(GAP), "phase": phase}
            unended = ""
    if unended.strip():
        yield {"role": "assistant", "content": unended}


def _thought(thought: Reasoning) -> Json:
    seal = thought.metadata[VENDOR]
    item = {"type": "reasoning", "id": seal["itemId"], "summary": []}
    if encrypted := seal.get("reasoningEncryptedContent"):
        summary = [{"type": "summary_text", "text": thought.text}] if thought.text else []
        return item | {"summary": summary, "encrypted_content": encrypted}
    return item | {"content": [{"type": "reasoning_text", "text": thought.text}]}


def _image(image: Image) -> Json:
    url = f"data:{image.media_type};base64,{base64.b64encode(image.data).decode()}"
    return {"type": "input_image", "image_url": url, "detail": "auto"}


def _tool(tool: Tool) -> Json:
    """Not strict, since that mode takes only a subset of JSON Schema."""
    described = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "strict": False} | described
