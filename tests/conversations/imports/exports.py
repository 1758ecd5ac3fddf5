"""Writes one story in each product's format."""

import io
import json
import zipfile
from datetime import UTC, datetime

START = 1_700_000_000
# The id, the parent, the role, the text and the reasoning. The first reply was written twice.
STORY = [
    ("q", None, "user", "What is a quince?", ""),
    ("a", "q", "assistant", "A fruit, café-coloured 🍐.", "They ask about fruit."),
    ("b", "q", "assistant", "A tree.", ""),
]


def chain(length):
    roles = ("user", "assistant")
    return [(f"m{n}", f"m{n - 1}" if n else None, roles[n % 2], f"Turn {n}", "") for n in range(length)]


def iso(seconds):
    return datetime.fromtimestamp(START + seconds, UTC).isoformat()


def chatgpt_node(parent, role, content, seconds=None, **more):
    message = {"author": {"role": role}, "create_time": seconds and START + seconds, "content": content}
    return {"parent": parent, "message": message | more}


def chatgpt(story=STORY, key="c", title="Quinces", current="a"):
    mapping = {"root": {"parent": None, "message": None}}
    for second, (node, parent, role, text, reasoning) in enumerate(story, 1):
        if reasoning:
            thoughts = {"content_type": "thoughts", "thoughts": [{"content": reasoning}]}
            mapping[f"{node}-thought"] = chatgpt_node(parent, role, thoughts, second)
            parent = f"{node}-thought"
        mapping[node] = chatgpt_node(
            parent or "root", role, {"content_type": "text", "parts": [text]}, second
        )
    return {"title": title, "id": key, "create_time": START, "mapping": mapping, "current_node": current}


def claude(story=STORY, key="c", title="Quinces", current="a"):
    messages = [
        {
            "uuid": node,
            "parent_message_uuid": parent or "00000000-0000-4000-8000-000000000000",
            "sender": "human" if role == "user" else role,
            "created_at": iso(second),
            "text": reasoning + text,
            "content": [{"type": "thinking", "thinking": reasoning}, {"type": "text", "text": text}],
        }
        for second, (node, parent, role, text, reasoning) in enumerate(story, 1)
    ]
    about = {"uuid": key, "name": title, "created_at": iso(0), "current_leaf_message_uuid": current}
    return about | {"chat_messages": messages}


def open_webui(story=STORY, key="c", title="Quinces", current="a"):
    block = '<details type="reasoning" done="true">\n<summary>Thought</summary>\n> {}\n</details>\n'
    messages = {
        node: {
            "parentId": parent,
            "role": role,
            "timestamp": START + second,
            "content": (block.format(reasoning) if reasoning else "") + text,
        }
        for second, (node, parent, role, text, reasoning) in enumerate(story, 1)
    }
    history = {"messages": messages, "currentId": current}
    return {"id": key, "chat": {"title": title, "timestamp": START * 1000, "history": history}}


def steadychat(story=STORY, key="c", title="Quinces", current="a"):
    messages = [
        {
            "id": node,
            "parent": parent,
            "role": role,
            "created_at": iso(second),
            "parts": [{"type": "reasoning", "text": reasoning}, {"type": "text", "text": text}],
        }
        for second, (node, parent, role, text, reasoning) in enumerate(story, 1)
    ]
    about = {"id": key, "title": title, "created_at": iso(0), "current": current, "messages": messages}
    return {"format": "steadychat.conversation", "version": 1} | about


PRODUCTS = [chatgpt, claude, open_webui, steadychat]


def encoded(*conversations):
    return json.dumps(conversations, ensure_ascii=False).encode()


def zipped(files):
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()
