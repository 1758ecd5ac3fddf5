import logging
import re
from urllib.parse import urlsplit

import pytest
from django.test import Client as Browser

from accounts.models import User
from chatproject.logs import drop_quotations
from conversations.links import reading
from conversations.links.actions import LINKS
from conversations.models import Link, Message
from conversations.withdrawal import withdraw
from tests.conversations.writing import text, write
from tests.harness.client import error_of

POLICY = "/admin/conversations/linkpolicy/"


@pytest.fixture
def path(conversation):
    return f"/api/conversations/{conversation}/links/"


@pytest.fixture
def opening(owner, conversation):
    return write(owner, conversation, "First?", "First.")


@pytest.fixture
def link(owner, path, opening):
    return lambda **body: owner.succeed("POST", path, body)


def visit(link, query=""):
    return Browser().get(urlsplit(link["url"]).path + query)


def shown(link, query=""):
    return re.findall(r'<p class="(?:bubble|unrendered)" dir="auto">(.*?)</p>', visit(link, query).text, re.S)


def test_only_the_owner_makes_lists_and_revokes_links(owner, editor, viewer, outsider, path, link):
    made = link()

    for method, address, success in (
        ("POST", path, 201),
        ("GET", path, 200),
        ("DELETE", f"{path}{made['id']}/", 204),
    ):
        statuses = [each.request(method, address).status_code for each in (outsider, viewer, editor, owner)]
        assert statuses == [404, 403, 403, success]
    assert visit(made).status_code == 404


def test_a_link_cannot_be_made_or_revoked_through_another_conversation(outsider, opening, link):
    made, theirs = link(), f"/api/conversations/{outsider.conversation()}/links/"

    assert outsider.request("POST", theirs, {"message": opening[0]}).status_code == 400
    assert outsider.request("DELETE", f"{theirs}{made['id']}/").status_code == 404
    assert shown(made) == ["First?", "First."]


def test_the_token_is_given_once_and_not_stored(owner, path, link):
    made = link()
    token = made.pop("url").split("/")[-2]

    assert owner.listing(path) == [made]
    assert token not in str(Link.objects.values().get())


def test_the_token_stays_out_of_the_logs(link):
    address = urlsplit(link()["url"]).path
    record = logging.makeLogRecord({"msg": "Internal Server Error: %s", "args": (address,)})

    drop_quotations(record)

    assert record.getMessage() == "Internal Server Error: /shared/..."


def test_a_link_names_the_public_address(link, settings):
    settings.PUBLIC_URL = "https://chat.example.org"

    assert link()["url"].startswith("https://chat.example.org/shared/")


def test_a_link_shows_one_branch_up_to_one_message(owner, conversation, opening, link):
    other, _ = write(owner, conversation, "Other?", "Other.")
    write(owner, conversation, "Second?", "Second.", parent=opening[1])
    current, chosen = link(), link(message=other)
    write(owner, conversation, "Later?")

    assert shown(current) == ["First?", "First.", "Second?", "Second."]
    assert shown(chosen) == ["First?", "First.", "Other?"]


def test_the_page_holds_only_text_and_holds_it_as_text(editor, conversation, link):
    file = {"type": "file", "filename": "private.pdf", "url": "/private"}
    thought, tool = {"type": "reasoning", "text": "private"}, {"type": "dynamic-tool", "output": "private"}
    write(editor, conversation, [text("<b>Who?</b>"), file], [thought, text("One"), tool, text("Two")])

    assert shown(made := link())[2:] == ["&lt;b&gt;Who?&lt;/b&gt;", "One\n\nTwo"]
    assert not re.search(rf"private|\bada\b|\bbob\b|{conversation}", visit(made).text)


def test_open_or_closed_the_page_is_not_indexed_cached_or_referred_from(link):
    made = link()

    for page, status in ((visit(made), 200), (visit({"url": "/shared/wrong%00/"}), 404)):
        assert (page.status_code, page["Cache-Control"], page["Referrer-Policy"]) == (
            status,
            "no-store",
            "no-referrer",
        )
        assert "noindex" in page["X-Robots-Tag"]
        assert not page.cookies


def test_the_privacy_notice_does_not_stand_before_a_link(client, eve, link, settings):
    settings.PRIVACY_NOTICE = "We keep your chats."
    client.force_login(eve)

    assert [client.get(each).status_code for each in ("/", link()["url"])] == [302, 200]


@pytest.mark.parametrize(
    ("count", "length", "pages"), [(98, 1, 1), (230, 1, 3), (5, reading.PAGE_CHARACTERS // 2, 3)]
)
def test_a_long_branch_comes_in_pages_that_miss_nothing(owner, conversation, link, count, length, pages):
    written = [str(number).ljust(length, "x") for number in range(count)]
    write(owner, conversation, *written)
    made, found, queries = link(), [], [""]

    for query in queries:
        found += shown(made, query)
        queries += re.findall(r'href="(\?from=\d+)">Read on', visit(made, query).text)

    assert (found[2:], len(queries)) == (written, pages)


@pytest.mark.parametrize("start", ["-1", "x", "%00", "²", "9" * 5000])
def test_a_page_number_that_makes_no_sense_gives_the_first_page(link, start):
    assert shown(link(), f"?from={start}") == ["First?", "First."]


def test_the_page_is_named_after_its_own_branch_and_never_by_the_title(owner, conversation, link):
    file = {"type": "file", "filename": "Plans.pdf"}
    write(owner, conversation, [file], "Read.", [file, text("Reworded?")], parent=None)

    for page in (visit(made := link()), visit(made, "?from=3")):
        assert ">Reworded?</h1>" in page.text
        assert "Plans" not in page.text


def test_a_replys_heading_stands_above_its_text(opening, link):
    Message.objects.filter(pk=opening[1]).update(metadata={"heading": "Partial findings"})

    assert shown(link()) == ["First?", "Partial findings\n\nFirst."]


def test_a_restricted_authors_words_stay_out(owner, editor, conversation, link):
    *_, theirs = write(editor, conversation, "Bob's?", "Bob's.", parent=None)
    write(owner, conversation, "Last?", parent=theirs)
    assert "Bob" in visit(made := link()).text

    User.objects.filter(pk=editor.user.pk).update(restricted=True)

    assert shown(made) == ["Last?"]
    assert "Bob" not in visit(made).text


@pytest.mark.parametrize("change", [{"is_active": False}, {"restricted": True}])
def test_a_link_closes_while_its_creator_is_deactivated_or_restricted(owner, path, link, change):
    made = link()

    User.objects.update(**change)

    assert visit(made).status_code == 404
    assert owner.request("POST", path).status_code in (401, 403)


def test_a_link_outlasts_a_handover_but_not_its_creators_membership(owner, editor, conversation, path, link):
    made = link()
    owner.succeed("POST", f"/api/conversations/{conversation}/owner/", {"username": "bob"})
    assert [each["creator"]["username"] for each in editor.listing(path)] == ["ada"]
    assert visit(made).status_code == 200

    editor.succeed("DELETE", f"/api/conversations/{conversation}/members/{owner.user.pk}/")
    editor.share(conversation, owner.user, "viewer")

    assert (visit(made).status_code, editor.listing(path)) == (404, [])


def test_another_members_going_leaves_a_link_open(owner, editor, conversation, link):
    made = link()

    owner.succeed("DELETE", f"/api/conversations/{conversation}/members/{editor.user.pk}/")

    assert visit(made).status_code == 200


def test_a_link_closes_once_an_erasure_has_taken_its_creators_membership(owner, editor, link):
    made = link()

    owner.user.memberships.all().delete()

    assert visit(made).status_code == 404


def test_an_erased_authors_messages_leave_and_the_link_moves_up(owner, editor, conversation, link):
    write(editor, conversation, "Bob's?", "Bob's.")
    write(owner, conversation, "Between?")
    write(editor, conversation, "Bob's last?", "Bob's last.")
    made = link()
    write(owner, conversation, "Later?")

    withdraw(editor.user.pk)

    assert shown(made) == ["First?", "First.", "Between?"]


def test_a_link_goes_when_nothing_of_its_branch_is_left(owner, editor, conversation, link):
    *_, theirs = write(editor, conversation, "Bob's?", "Bob's.", parent=None)
    made = link(message=theirs)

    withdraw(editor.user.pk)

    assert (visit(made).status_code, Link.objects.count()) == (404, 0)


def test_a_link_goes_with_its_conversation(owner, conversation, link):
    made = link()

    owner.succeed("DELETE", f"/api/conversations/{conversation}/")

    assert (visit(made).status_code, Link.objects.count()) == (404, 0)


def test_an_empty_conversation_and_a_temporary_chat_get_no_link(owner, path):
    write(owner, temporary := owner.conversation(temporary=True), "Hello?")

    for address, reason in ((path, "no message"), (f"/api/conversations/{temporary}/links/", "temporary")):
        assert reason in owner.request("POST", address).json()["error"]["message"]


@pytest.mark.parametrize("message", [7, "x", None, []])
def test_a_message_that_is_not_an_id_is_refused(owner, path, opening, message):
    assert error_of(owner.request("POST", path, {"message": message})) == (400, "bad_request")


def test_links_have_a_limit_and_all_fit_on_one_page(owner, path, link):
    for _ in range(LINKS):
        link()

    assert f"can have {LINKS} links" in owner.request("POST", path).json()["error"]["message"]
    assert len(owner.get(path)["results"]) == LINKS


def test_an_administrator_turns_links_off_and_on(client, root, owner, path, link):
    made = link()
    client.force_login(root)
    assert "Allow links" in client.get(POLICY).text

    client.post(POLICY, {})

    assert (visit(made).status_code, owner.get(path)["allowed"]) == (404, False)
    assert error_of(owner.request("POST", path)) == (403, "forbidden")

    client.post(POLICY, {"allowed": "on"})

    assert (visit(made).status_code, owner.get(path)["allowed"]) == (200, True)


def test_staff_without_the_permission_cannot_turn_links_off(client, make_user, link):
    client.force_login(make_user("clerk", is_staff=True))

    assert (client.post(POLICY, {}).status_code, visit(link()).status_code) == (403, 200)
