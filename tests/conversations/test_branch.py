import uuid

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.page.history import add_conversation
from conversations.branches import end_after
from conversations.models import Member, Message
from tests.harness.client import error_of


def page_of(client, conversation, query=""):
    return client.succeed("GET", f"/api/conversations/{conversation}/branch/{query}")


def ids_of(messages):
    return [message["id"] for message in messages]


def test_an_empty_conversation_has_an_empty_branch(owner, conversation):
    assert page_of(owner, conversation) == {"results": [], "next": None, "children": []}


def test_an_edit_of_the_first_of_many_messages_knows_its_original_and_leads_to_all_of_them(owner, ada):
    long = add_conversation(ada.username, length=120, current=120)
    original = [str(pk) for pk in long.messages.order_by("-position").values_list("pk", flat=True)]
    reply = owner.send("Edited", str(long.pk), parent=None)

    shown = page_of(owner, long.pk)["results"]
    back = owner.listing(f"/api/conversations/{long.pk}/branch/?through={original[-1]}")

    assert [message["versions"] for message in shown] == [[reply["id"]], [original[-1], reply["parent"]]]
    assert ids_of(back) == original
    assert back[-1]["versions"] == shown[-1]["versions"]


def test_a_branch_can_end_anywhere_or_take_the_newest_way_through_a_message(owner, viewer, conversation):
    first = owner.send("First", conversation)
    older = owner.send("Older", conversation)
    newer = owner.send("Newer", conversation, parent=first["id"])
    owner.send("Below the older one", conversation, parent=older["id"])

    ending = page_of(viewer, conversation, f"?end={first['id']}")
    through = page_of(viewer, conversation, f"?through={first['parent']}")

    assert ids_of(ending["results"]) == [first["id"], first["parent"]]
    assert ending["children"] == [older["parent"], newer["parent"]]
    assert ids_of(through["results"]) == [newer["id"], newer["parent"], first["id"], first["parent"]]


@pytest.mark.parametrize("name", ["end", "through"])
def test_a_message_of_another_conversation_has_no_branch_here(owner, conversation, name):
    for message in (uuid.uuid4(), owner.send("Elsewhere")["id"]):
        refused = owner.request("GET", f"/api/conversations/{conversation}/branch/?{name}={message}")
        assert error_of(refused) == (404, "not_found")


def test_a_page_takes_no_more_queries_in_a_longer_conversation(owner, ada):
    counts = []
    for length in (60, 600):
        long = add_conversation(ada.username, length=length, current=length)
        with CaptureQueriesContext(connection) as queries:
            assert len(page_of(owner, long.pk)["results"]) == 50
        counts.append(len(queries))

    assert 0 < counts[1] <= counts[0]


def test_a_conversation_names_the_reply_whose_turn_it_is_on_any_branch(owner, editor, conversation):
    def running():
        return owner.succeed("GET", f"/api/conversations/{conversation}/")["running"]

    theirs = editor.send("First", conversation)
    mine = owner.send("Another first", conversation, parent=None)
    assert running() == {"id": theirs["id"], "author": theirs["author"]}

    owner.stop(theirs)
    assert running()["id"] == mine["id"]
    owner.stop(mine)
    assert running() is None


def test_the_end_after_a_message_is_the_members_own_if_that_is_below_it(owner, editor, conversation, ada):
    seen = editor.send("Seen", conversation)
    older = editor.send("Older", conversation)
    newer = editor.send("Newer", conversation, parent=seen["id"])
    elsewhere = owner.send("Elsewhere", conversation, parent=None)
    member = Member.objects.get(user=ada)

    for current, end in [(seen, seen), (older, older), (elsewhere, newer)]:
        member.current = Message.objects.get(pk=current["id"])
        assert str(end_after(member, seen["id"])) == end["id"]
