"""A server's result as the text that a model gets."""

import json

import mcp_types as types

from assistant.tools.results import Result
from providers.events import Citation


def result_of(answer: types.CallToolResult) -> Result:
    texts = [_text_of(block) for block in answer.content]
    said = [block.text for block in answer.content if isinstance(block, types.TextContent) and block.text]
    if answer.structured_content is not None and not _repeats(answer.structured_content, said):
        texts.append(json.dumps(answer.structured_content, ensure_ascii=False))
    links = [block for block in answer.content if isinstance(block, types.ResourceLink)]
    return Result(
        "\n\n".join(filter(None, texts)) or "The tool gave no output.",
        failed=bool(answer.is_error),
        sources=tuple(dict.fromkeys(Citation(link.title or link.name, link.uri) for link in links)),
    )


def _repeats(structured: object, texts: list[str]) -> bool:
    """The SDKs wrap a plain value as {"result": value}, and give each item of a list a text of its own."""
    if texts and not structured:
        return True
    values = [structured]
    if isinstance(structured, dict) and len(structured) == 1:
        values += structured.values()
    parsed = [_parsed(text) for text in texts]
    return bool(texts) and any(value in [*texts, *parsed, texts, parsed] for value in values)


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _text_of(block: types.ContentBlock) -> str:
    match block:
        case types.TextContent():
            return block.text
        case types.ResourceLink():
            return "\n".join(filter(None, [block.title or block.name, block.uri, block.description]))
        case types.EmbeddedResource(resource=types.TextResourceContents() as resource):
            return f"{resource.uri}\n{resource.text}"
        case types.EmbeddedResource():
            return f"[The file {block.resource.uri} was left out: only text can be passed on.]"
        case _:
            return f"[Some {block.mime_type} content was left out: only text can be passed on.]"
