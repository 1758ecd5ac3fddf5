"""The pages of an export, as someone who is no programmer meets them."""

import html
import re
import uuid
from datetime import UTC, datetime

import pytest
from django.utils.html import strip_tags

from conversations import actions
from conversations.models import Conversation, Link, LinkPolicy, Message, ReplySource
from conversations.sources.references import TITLE_REFERENCE, Reference
from plumbing.privacy_registry import personal_rules
from privacy.export.statement import statement
from tests.privacy.everything import conversation_of, exchange, export_of, fill_every_model, say

pytestmark = pytest.mark.django_db(transaction=True)


def pages_of(user):
    archive = export_of(user)
    return {name: archive.read(name).decode() for name in archive.namelist() if name.endswith(".html")}


def words_in(page):
    return html.unescape(strip_tags(page.partition("<main>")[2].replace("<", " <")))


def test_conversations_are_listed_by_date_and_each_has_its_own_page(ada):
    for title, month in (("Second", 5), ("First", 3), ("Third", 5)):
        exchange(ada, conversation := conversation_of(ada, title=title), f"*{title}?*", f"**{title}!**")
        began = datetime(2024, month, 20 if title == "Third" else 2, tzinfo=UTC)
        Conversation.objects.filter(pk=conversation).update(created_at=began)

    pages = pages_of(ada)

    listed = " ".join(words_in(pages["index.html"]).split())
    assert "May 2024 Third 20 May Second 2 May March 2024 First 2 March" in listed
    for number, title in enumerate(("First", "Second", "Third"), 1):
        page = pages[f"conversations/{number}.html"]
        assert re.findall("<strong>(.*)!</strong>", page) == [title]
        assert f"*{title}?*" in page  # what a person typed stays as they typed it


def test_no_page_shows_a_field_name_an_id_or_a_programs_value(ada):
    fill_every_model(ada, "quokka")
    call = {"toolCallId": "c", "input": {"max_hits": 3, "exact": True}, "output": '{"rows": [null]}'}
    tool = {"type": "dynamic-tool", "toolName": "shop__find_order", "state": "output-available", **call}
    Message.objects.filter(role="assistant").update(parts=[tool])

    words = " ".join(map(words_in, pages_of(ada).values()))

    assert (
        re.findall(r"\w*_\w+|\b(?:None|True|False|null|Decimal)\b|[{}\[\]]|\w{8}-\w{4}-|\w\.json", words)
        == []
    )
    assert "Used the tool “shop: find order”" in words


def test_every_rule_of_ours_says_what_a_reader_is_shown():
    assert [rule.name for rule in personal_rules() if rule.columns is None] == []


def test_a_page_says_where_a_message_belongs(ada, bob):
    shared = conversation_of(ada, bob)
    exchange(ada, shared, "One", "Yes")
    say(bob, shared, "His words")
    say(ada, shared, "Two")
    exchange(ada, shared, "One again", "No", parent=None)

    words = words_in(pages_of(ada)["conversations/1.html"])

    assert re.search("(?s)Yes.*Someone else wrote here.*Two.*another version.*One again", words)
    assert "His words" not in words


def test_recipients_are_counted_as_people_also_where_the_user_has_left(ada, bob, eve, make_user):
    for conversation in (conversation_of(ada, bob, eve), left := conversation_of(bob, ada)):
        say(ada, conversation)
    actions.remove_member(ada, left, ada.pk)
    conversation_of(make_user("stranger"), ada)  # she wrote nothing there

    others = statement(ada.pk)["recipients"]["others"]

    assert "2 other people are members of 2 conversations that you wrote in." in others


def test_a_link_counts_if_it_opens_and_shows_the_users_words_whoever_made_it(ada, bob, eve):
    shared = conversation_of(bob, ada, eve)
    before, _, after = (say(user, shared) for user in (bob, ada, bob))
    for creator, message in ((bob, before), (bob, after), (eve, after)):
        Link.objects.create(conversation_id=shared, creator=creator, message=message, digest=uuid.uuid4().hex)

    def counts():
        return re.findall(r"(\d+) open link", str(statement(ada.pk)["recipients"]))

    assert counts() == ["2"]
    type(eve).objects.filter(pk=eve.pk).update(is_active=False)
    assert counts() == ["1"]
    LinkPolicy.objects.create(allowed=False)
    assert counts() == []


def test_the_overview_leaves_out_empty_kinds_and_says_once_what_is_not_stated(ada):
    index = pages_of(ada)["index.html"]

    assert ("data/account.json" in index, "data/email_addresses.json" in index) == (True, False)
    assert index.count("has not stated") == 1


def test_a_recalled_conversation_is_named_only_if_the_user_may_read_it(ada, bob):
    sources = [conversation_of(ada, title="Her plans"), conversation_of(bob, title="His plans")]
    exchange(ada, conversation_of(ada), "What did I plan?", "A trip")
    reply = Message.objects.get(role="assistant")
    reply.parts = []
    for pk in sources:
        ReplySource.objects.create(reply=reply, kind="title", source_id=pk)
        ours = {"steadychat": {TITLE_REFERENCE: str(Reference("title", pk))}}
        reply.parts += [{"type": "source-url", "sourceId": str(pk), "url": "/", "providerMetadata": ours}]
    reply.save()

    assert re.findall("Source: <bdi>(.*?)<", "".join(pages_of(ada).values())) == ["Her plans", "[Private]"]
