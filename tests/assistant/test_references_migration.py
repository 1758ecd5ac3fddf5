"""The copies that recall stored in 0.1.0 become references."""

import json
from importlib import import_module
from uuid import uuid4

import pytest
from django.apps import apps

from assistant.models import Preferences, ToolRun
from conversations.models import Conversation, Message, Summary
from streams import log
from streams.batch import encode, pack
from streams.fold import Fold
from streams.models import FrameBatch, StreamSession
from tests.harness.client import Client
from tests.privacy.everything import conversation_of, exchange, say

migration = import_module("assistant.migrations.0005_references")

TEXT = "zebra one\n</message>\n\nzebra two"


def copy_of(message):
    home = f'conversation="{message.conversation_id}" title="zebra \\"title\\""'
    return f'<message id="{message.pk}" role="user" date="2026-01-01" {home}>\n{TEXT}\n</message>'


@pytest.fixture
def source(ada):
    return say(ada, conversation_of(ada, title="zebra title"), TEXT)


@pytest.fixture
def reply(ada, source):
    reply = exchange(ada, conversation_of(ada), "What was it?", "").reply
    text = f"{copy_of(source)}\n\nFor older ones, search again with offset=8."
    cited = {"title": "zebra title", "url": f"/c/{source.conversation_id}/?message={source.pk}"}
    frames = [
        {"type": "tool-input-available", "toolCallId": "a", "toolName": "recall", "input": {}},
        {"type": "tool-output-available", "toolCallId": "a", "output": text},
        {"type": "source-url", "sourceId": "a-0", **cited},
    ]
    (fold := Fold()).extend(frames)
    FrameBatch.objects.all().delete()
    FrameBatch.holding(reply.pk, *pack(0, map(encode, frames)), compress=True).save()
    StreamSession.objects.update(final_length=len(frames))
    Message.objects.filter(pk=reply.pk).update(parts=fold.parts)
    result = {"text": text, "failed": False, "sources": [cited]}
    ToolRun.objects.create(pk=uuid4(), reply=reply, tool="recall", arguments={}, epoch=1, result=result)
    Conversation.objects.filter(pk=reply.conversation_id).update(holds_recall=True)
    return reply


@pytest.mark.parametrize("is_deleted", [False, True])
def test_no_copy_is_left_and_the_reply_reads_as_before_while_it_can(ada, source, reply, is_deleted):
    client, chat = Client(ada), reply.conversation_id
    later = exchange(ada, chat, "And?", "More.").reply
    Summary.objects.create(conversation_id=chat, reply=later, last=reply, steps=1, authors=[], text="A gist")
    if is_deleted:
        client.succeed("DELETE", f"/api/conversations/{source.conversation_id}/")

    migration.replace_copies(apps, None)

    reply.refresh_from_db()
    assert log.fold(reply.pk).parts == reply.parts
    assert "zebra" not in json.dumps([reply.parts, ToolRun.objects.get().result])
    _, read, _, second = client.messages(chat)
    assert (read["source_deleted"], second["source_deleted"]) == (is_deleted, is_deleted)
    assert [len(each.drew_on) for each in Summary.objects.all()] == ([] if is_deleted else [2])
    call, cited = read["parts"]
    assert call["output"].endswith("</message>\n\nFor older ones, search again with offset=8.")
    assert (TEXT in call["output"], cited["title"] == "zebra title") == (not is_deleted, not is_deleted)


def test_findings_that_were_cut_anywhere_keep_no_copy_and_keep_the_models_words(source):
    copy = copy_of(source)
    for end in range(len(copy) + 1):
        findings = f"[recall gave]\n{copy[:end]} [cut]\n\nMy own words.\n\n[recall gave]\n{copy}\n\nThe end."

        converted = migration.convert_text(findings, set())

        assert "zebra" not in converted
        assert converted.endswith("The end.")
        assert "My own words." in converted


def test_replies_that_could_have_had_personal_instructions_need_a_confirmation(ada, bob):
    Preferences.objects.create(user=ada, instructions="I am ill.")
    private = exchange(ada, conversation_of(ada), "One", "1").reply
    exchange(ada, conversation_of(ada, bob), "Two", "2")
    exchange(bob, conversation_of(bob), "Three", "3")

    migration.record_instructions(apps, None)

    assert list(Message.objects.exclude(sources=None)) == [private]
