"""Recall stored copies of what it read. They become references, and each reply's sources go on record."""

import json
import re
import zlib
from collections import defaultdict
from typing import Any
from uuid import UUID

from django.db import migrations

Sources = set[tuple[str, UUID]]

ID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# A sub-agent's findings may be cut anywhere, so a title or a passage may lack its end.
TITLE = re.compile(rf'((?:conversation|Conversation id)="({ID})" title=)"(?:[^"\\\n]|\\.)*"?')
PASSAGE = re.compile(
    rf'(<message id="({ID})" role=[^\n]*>\n)(.*?)(?=(?:\n\n\[recall gave\]\n[^<]*)?<message id="{ID}" role=|\Z)',
    re.DOTALL,
)
START = re.compile(r'characters="(\d+) to \d+ of \d+">\n')
LINK = re.compile(rf"/c/({ID})/\?message={ID}")


def convert_text(text: str, found: Sources) -> str:
    def title(match: re.Match[str]) -> str:
        return f'{match[1]}"{refer("title", match[2], found)}"'

    def passage(match: re.Match[str]) -> str:
        head, pk, rest = match.groups()
        end = max(rest.rfind("\n</message>"), rest.rfind(" [cut]"))
        body = rest[:end] if end >= 0 else rest
        start = int(span[1]) if (span := START.search(head)) else 0
        return head + refer("message", pk, found, f":{start}-{start + len(body)}") + rest[len(body) :]

    return TITLE.sub(title, PASSAGE.sub(passage, text))


def refer(kind: str, pk: str, found: Sources, span: str = "") -> str:
    found.add((kind, UUID(pk)))
    return f"[[source:{kind}:{pk}{span}]]"


def convert_part(part: dict[str, Any], found: Sources) -> dict[str, Any]:
    """A frame has the same fields as its part."""
    if isinstance(part.get("output"), str):
        return part | {"output": convert_text(part["output"], found)}
    if part.get("type") == "source-url" and (link := LINK.fullmatch(part["url"])):
        ours = {"titleReference": refer("title", link[1], found)}
        return part | {"title": "Source", "providerMetadata": {"steadychat": ours}}
    return part


def convert_frames(batch: Any, found: Sources) -> None:
    old = zlib.decompress(batch.data) if batch.compressed else bytes(batch.data)
    lines = []
    for line in old.split(b"\n"):
        new = convert_part(frame := json.loads(line), found)
        lines.append(line if new == frame else json.dumps(new, ensure_ascii=False).encode())
    if (data := b"\n".join(lines)) != old:
        batch.size, batch.data = len(data), zlib.compress(data) if batch.compressed else data
        batch.save(update_fields=["size", "data"])


def convert_run(run: Any, found: Sources) -> None:
    run.result["text"] = convert_text(run.result["text"], found)
    for source in run.result.get("sources", ()):
        if link := LINK.fullmatch(source.get("url") or ""):
            source["title"] = refer("title", link[1], found)
    run.save(update_fields=["result"])


def convert_reply(apps: Any, reply: Any) -> Sources:
    found: Sources = set()
    if (parts := [convert_part(part, found) for part in reply.parts]) != reply.parts:
        reply.parts = parts
        reply.save(update_fields=["parts"])
    for batch in apps.get_model("streams", "FrameBatch").objects.filter(session=reply.pk):
        convert_frames(batch, found)
    for run in apps.get_model("assistant", "ToolRun").objects.filter(reply=reply, result__isnull=False):
        convert_run(run, found)
    return found


def convert_conversation(apps: Any, conversation: Any) -> dict[UUID, Sources]:
    """A reply also drew on whatever was in its history, and on what its sub-agents found."""
    messages = apps.get_model("conversations", "Message")._base_manager.filter(conversation=conversation)
    rows = list(messages.order_by("position").values_list("pk", "parent", "caller", "role", "model"))
    sources: dict[UUID, Sources] = defaultdict(set)
    for pk, _, caller, role, model in reversed(rows):
        if role == "assistant":
            sources[pk] |= convert_reply(apps, messages.get(pk=pk)) if model else {("imported", pk)}
            if caller:
                sources[caller] |= sources[pk]
    for pk, parent, *_ in rows:
        sources[pk] |= {source for source in sources.get(parent, ()) if source[0] != "imported"}
    return {pk: sources[pk] for pk, _, _, role, _ in rows if role == "assistant"}


def replace_copies(apps: Any, _: Any) -> None:
    conversations = apps.get_model("conversations", "Conversation").objects
    messages = apps.get_model("conversations", "Message")._base_manager
    record = apps.get_model("conversations", "ReplySource")
    for conversation in list(conversations.filter(holds_recall=True).only("pk")):
        sources = convert_conversation(apps, conversation)
        ids = {pk for found in sources.values() for kind, pk in found if kind != "imported"}
        homes = dict(messages.filter(pk__in=ids).values_list("pk", "conversation"))
        homes |= conversations.filter(pk__in=ids).values_list("pk", "pk")
        record.objects.bulk_create(
            record(reply_id=reply, kind=kind, source_id=pk, within=homes.get(pk))
            for reply, found in sources.items()
            for kind, pk in found
        )
        for summary in conversation.summaries.all():
            quoted = [(kind, pk) for kind, pk in sources[summary.reply_id] if kind != "imported"]
            if all(pk in homes for _, pk in quoted):
                summary.sources = [[kind, str(pk), str(homes[pk])] for kind, pk in quoted]
                summary.save(update_fields=["sources"])
            else:
                summary.delete()  # it may repeat what was deleted, and the next reply makes a new one


def record_instructions(apps: Any, _: Any) -> None:
    """Nothing says which replies had them, so we take all that could have."""
    replies = apps.get_model("conversations", "Message")._base_manager.filter(role="assistant")
    record = apps.get_model("conversations", "ReplySource")
    private = replies.filter(conversation__ever_shared=False).exclude(model="")
    instructed = apps.get_model("assistant", "Preferences").objects.exclude(instructions="")
    personal = apps.get_model("assistant", "SavedAssistant").objects.filter(group=None)
    users = [(user, private.filter(author=user)) for user in instructed.values_list("user", flat=True)]
    assistants = [
        (each.pk, replies.filter(author=each.owner_id, model__startswith=f"assistant:{each.pk}:"))
        for each in personal.only("owner")
    ]
    for source, found in [*users, *assistants]:
        ids = found.values_list("pk", flat=True)
        record.objects.bulk_create(record(reply_id=pk, kind="instructions", source_id=source) for pk in ids)


class Migration(migrations.Migration):
    dependencies = [
        ("assistant", "0004_plainer_help"),
        ("conversations", "0007_sources_and_gaps"),
        ("streams", "0001_initial"),
    ]

    operations = [
        migrations.RunPython(replace_copies, migrations.RunPython.noop),
        migrations.RunPython(record_instructions, migrations.RunPython.noop),
    ]
