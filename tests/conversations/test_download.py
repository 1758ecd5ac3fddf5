import asyncio
import json

import pytest

from accounts.models import User
from conversations.download.api import MESSAGES_AT_ONCE
from conversations.models import Message
from plumbing.errors import NotFound
from tests.conversations.writing import text, write
from tests.harness.client import error_of

pytestmark = pytest.mark.django_db(transaction=True)  # the body is read on other threads


@pytest.fixture
def ask(conversation):
    return lambda client, kind: client.request(
        "GET", f"/api/conversations/{conversation}/download/?format={kind}"
    )


def read(response):
    async def chunks():
        return [chunk async for chunk in response.streaming_content]

    return b"".join(asyncio.run(chunks())).decode()


def test_every_member_can_download_and_an_outsider_cannot(owner, editor, viewer, outsider, ask):
    for client in (owner, editor, viewer):
        assert read(ask(client, "markdown")) == "# Plans\n"
        assert json.loads(read(ask(client, "json")))["messages"] == []
    assert error_of(ask(outsider, "json")) == (404, "not_found")
    assert error_of(ask(owner, "pdf")) == (400, "bad_request")


def test_markdown_is_each_members_own_branch(owner, editor, conversation, ask):
    file = {"type": "file", "filename": "a_b.pdf"}
    thought = {"type": "reasoning", "text": "Hm."}
    _, fork = write(owner, conversation, [text("Où?"), file], [thought, text("**Here**."), text("Or there.")])
    write(owner, conversation, "Mine?")
    write(editor, conversation, "Theirs?", parent=fork)
    start = "# Plans\n\n## ada\n\nOù?\n\n*Attached: a\\_b.pdf*\n\n## Assistant\n\n**Here**.\n\nOr there.\n"

    assert read(ask(owner, "markdown")) == f"{start}\n## ada\n\nMine?\n"
    assert read(ask(editor, "markdown")) == f"{start}\n## bob\n\nTheirs?\n"


def test_markdown_marks_a_reply_that_is_not_finished(owner, conversation, ask):
    owner.send("Hello?", conversation)

    assert read(ask(owner, "markdown")).endswith("## Assistant\n\n*This reply was not finished.*\n")


def test_markdown_puts_a_replys_heading_above_its_text(owner, conversation, ask):
    _, reply = write(owner, conversation, "Research?", [text("One"), text("Two")])
    Message.objects.filter(pk=reply).update(metadata={"heading": "Partial findings"})

    assert read(ask(owner, "markdown")).endswith("## Assistant\n\nPartial findings\n\nOne\n\nTwo\n")


@pytest.mark.parametrize(
    ("written", "closing"),
    [
        ("```py\nx", "\n```"),
        ("````\n```\nx", "\n````"),
        ("~~~\n```", "\n~~~"),
        ("```\nx\n```", ""),
        ("```a``` b", ""),
    ],
)
def test_a_listing_that_was_left_open_ends_with_its_message(owner, conversation, ask, written, closing):
    write(owner, conversation, "Code?", written)

    assert read(ask(owner, "markdown")).endswith(f"## Assistant\n\n{written}{closing}\n")


def test_json_holds_every_branch_with_parents_before_children(owner, editor, conversation, ask):
    first, *_, current = write(owner, conversation, *map(str, range(2 * MESSAGES_AT_ONCE + 1)))
    write(editor, conversation, 'A "fork"', [{"type": "reasoning", "text": "Hm."}], parent=first)

    file = json.loads(read(ask(owner, "json")))

    assert (file["format"], file["version"]) == ("steadychat.conversation", 1)
    assert (file["id"], file["title"], file["current"]) == (conversation, "Plans", current)
    for saved, message in zip(file["messages"], owner.messages(conversation), strict=True):
        assert {"id", "parent", "role", "created_at", "parts"} <= saved.keys()
        assert saved.items() <= message.items()


@pytest.mark.parametrize("kind", ["markdown", "json"])
def test_withheld_words_are_left_out_except_for_their_author(owner, editor, conversation, ask, kind):
    write(editor, conversation, "Secret?", "Secret.")
    editor.succeed("PATCH", f"/api/conversations/{conversation}/", {"title": "Secret"})
    User.objects.filter(pk=editor.user.pk).update(restricted=True)

    body = read(response := ask(owner, kind))

    assert "Secret" not in body + response["Content-Disposition"]
    assert body.count("withheld") == 2
    assert read(ask(editor, kind)).count("Secret") == 3


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ('../a/b\\c"\r\nX: \u202egpj.exe', 'filename="a-b-c-X-gpj-exe.md"'),
        ("...", 'filename="conversation.md"'),
        ("हि", "filename*=utf-8''%E0%A4%B9%E0%A4%BF.md"),
        ("x" * 200, f'filename="{"x" * 60}.md"'),
    ],
)
def test_any_title_makes_a_safe_file_name_and_one_heading(owner, conversation, ask, title, name):
    owner.succeed("PATCH", f"/api/conversations/{conversation}/", {"title": title})

    response = ask(owner, "markdown")

    assert response["Content-Disposition"] == f"attachment; {name}"
    assert len(read(response).splitlines()) == 1


def test_a_download_breaks_off_when_its_member_is_removed(owner, viewer, conversation, ask):
    write(owner, conversation, "Hello?")
    response = ask(viewer, "markdown")

    owner.succeed("DELETE", f"/api/conversations/{conversation}/members/{viewer.user.pk}/")

    with pytest.raises(NotFound):
        read(response)
