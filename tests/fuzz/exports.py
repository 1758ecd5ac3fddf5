"""Valid conversations with all that each product can put in one."""

from tests.conversations.imports import exports
from tests.providers.typed_streams import words

PAGE = {"url": "https://example.org/", "title": "A page"}
WIDGETS = '\ue200entity\ue202["city", "Rome"]\ue201 and \ue200cite\ue202turn0\ue201'
IMAGE = "data:image/png;base64," + "AB/+" * 300
FILES = [
    {},
    {"url": IMAGE},
    {"name": "a.pdf", "content": "Read"},
    {"name": "Pasted_Text_1", "content": "Pasted"},
]
CANVAS = '{"name": "A", "content": "B", "updates": [{"pattern": "B", "replacement": "C"}]}'
CALL = '<details type="tool_calls" done="true">\n<summary>Ran</summary>\n</details>\nAfter'


def conversation(dice, key):
    """The objects that stand for it in an export."""
    story = []
    for number in range(dice.randint(1, 6)):
        parent = dice.choice([None, *(told[0] for told in story), *(told[0] for told in story[-1:] * 3)])
        role = dice.choice(["user", "assistant"] * 4 + ["system", "tool"]) if number else "user"
        story.append((f"m{number}", parent, role, f"So {words(dice)}", dice.choice(["", "Hm."])))
    product = dice.choice([_chatgpt, _claude, _open_webui, _steadychat, _personal_export])
    return product(dice, story, key, words(dice), dice.choice(story)[0])


def _chatgpt(dice, *about):
    chat = exports.chatgpt(*about)
    for key, entry in list(chat["mapping"].items())[1:]:
        chat["mapping"][entry["parent"] or "root"].setdefault("children", []).append(key)
        extras = [
            {"metadata": {"model_slug": "m", "attachments": [{}], "content_references": [{"items": [PAGE]}]}},
            {"content": {"parts": [WIDGETS, {"asset_pointer": "file"}, {"text": "Spoken"}]}},
            {"content": {"content_type": "code", "text": "1 + 1"}, "recipient": "python"},
            {"content": {"content_type": "code", "text": CANVAS}, "recipient": "canmore.create_textdoc"},
            {"content": {"content_type": "user_editable_context"}},
        ]
        entry["message"] |= dice.choice(extras + [{}] * 4)
    return [chat]


def _claude(dice, *about):
    chat = exports.claude(*about)
    for message in chat["chat_messages"]:
        cited = {"type": "text", "text": "Cited", "citations": [{"details": PAGE}]}
        artifact = {"type": "tool_use", "name": "artifacts", "input": {"title": "A", "content": "B"}}
        message["content"].append(
            dice.choice([cited, artifact, {"type": "tool_use"}, {"type": "token_budget"}])
        )
        attached = {"file_name": dice.choice(["", "a.pdf"]), "extracted_content": "Read"}
        message["attachments"] = [attached] * dice.randrange(3)
        message |= dice.choice([{}, {"files": [{}]}, {"content": []}, {"parent_message_uuid": None}])
    return [chat]


def _open_webui(dice, *about):
    chat = exports.open_webui(*about)
    messages = chat["chat"]["history"]["messages"]
    for key, message in messages.items():
        output = [{"type": kind, "content": [{"text": "Out"}]} for kind in ("reasoning", "call", "message")]
        extras = [{}, {"files": FILES}, {"content": CALL}, {"output": output[: dice.randint(1, 3)]}]
        extras += [
            {"content": f"![A]({IMAGE})"},
            {"sources": [{"source": {"name": "A"}, "metadata": [PAGE]}]},
        ]
        message |= dice.choice(extras) | {"id": key, "model": "m", "childrenIds": []}
    return [dice.choice([chat, {"id": chat["id"], "chat": {"messages": list(messages.values())}}])]


def _steadychat(dice, *about):
    chat = exports.steadychat(*about)
    for message in chat["messages"]:
        kind = dice.choice(
            ["source-url", "source-document", "file", "step-start", "dynamic-tool", "data-note"]
        )
        message["parts"].append(PAGE | {"type": kind})
        message["metadata"] = {"model": "m"}
    return [chat]


def _personal_export(dice, *about):
    [chat] = _steadychat(dice, *about)
    within = {"conversation": chat["id"]}
    return [
        {"id": chat["id"], "title": chat["title"], "title_author": "ada"},
        within | {"joined_at": chat["created_at"], "current": chat["current"], "pinned": True},
        *(message | within | {"position": place} for place, message in enumerate(chat["messages"])),
    ]
