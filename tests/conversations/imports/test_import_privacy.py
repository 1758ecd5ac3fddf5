"""An import shows nobody what is someone else's."""

import io

import pytest
from django.core.management import CommandError, call_command

from conversations.actions import delete_conversation, hand_over, remove_member, share
from conversations.imports import limits
from conversations.imports.summary import ImportRefused, Skipped
from conversations.links import reading
from conversations.links.actions import create_link
from conversations.models import Conversation, Message
from tests.conversations.imports.exports import chain, chatgpt, claude, encoded, open_webui, zipped
from tests.conversations.imports.importing import bring, held_by


def export(length):
    return encoded(chatgpt(chain(length), current=f"m{length - 1}"))


def counts(summary):
    return summary.conversations, summary.copies, summary.messages, summary.already_here


def share_latest(owner):
    conversation = owner.memberships.latest("joined_at").conversation_id
    share(owner, conversation, "bob", "editor")
    return conversation


@pytest.mark.parametrize("since", ["shared", "handed over", "made a viewer", "left"])
def test_later_messages_go_into_a_private_copy_once(ada, bob, since):
    bring(ada, export(2))
    conversation = share_latest(ada)
    if since != "shared":
        hand_over(ada, conversation, "bob")
    if since == "made a viewer":
        share(bob, conversation, "ada", "viewer")
    if since == "left":
        remove_member(ada, conversation, ada.pk)
    before = held_by(bob)

    summaries = [bring(ada, export(length)) for length in (50, 50, 51)]

    assert list(map(counts, summaries)) == [(1, 1, 50, 0), (0, 0, 0, 50), (0, 0, 1, 50)]
    assert "only you can see" in "".join(summaries[0].notes())
    assert held_by(bob) == before
    assert held_by(ada)["Quinces (copy)"][0] == "Turn 50"


def test_a_shared_conversation_with_nothing_new_gets_no_copy(ada, bob):
    bring(ada, export(2))
    share_latest(ada)

    assert counts(bring(ada, export(2))) == (0, 0, 0, 2)


def test_the_copy_is_found_again_once_the_shared_one_is_deleted(ada, bob):
    bring(ada, export(2))
    conversation = share_latest(ada)
    bring(ada, export(3))
    delete_conversation(ada, conversation)

    assert counts(bring(ada, export(4))) == (0, 0, 1, 3)


def test_a_shared_copy_gets_a_copy_of_its_own_up_to_a_limit(ada, bob, monkeypatch):
    monkeypatch.setattr(limits, "COPIES", 3)
    for length in (1, 2, 3):
        assert bring(ada, export(length)).messages == length
        share_latest(ada)

    assert bring(ada, export(4)).skipped_names == [Skipped("Quinces", "read_only")]
    assert Message.objects.count() == 6


def test_sharing_in_the_middle_of_an_import_stops_it_there(ada, bob):
    summary = bring(ada, export(70), lambda: share_latest(ada))

    assert (summary.messages, summary.skipped_names) == (20, [Skipped("Quinces", "interrupted")])
    assert counts(bring(ada, export(70))) == (1, 1, 70, 0)
    assert len(held_by(bob)["Quinces"][1]) == 20


def test_a_link_shows_nothing_that_is_imported_later_not_even_an_earlier_message(ada):
    bring(ada, encoded(chatgpt(chain(4)[1:3], current="m2")))
    link, _ = create_link(ada, ada.memberships.get().conversation_id)

    assert counts(bring(ada, export(4))) == (0, 0, 2, 2)
    assert [text for _, text in reading.read(link, 0).messages] == ["Turn 1", "Turn 2"]


def in_open_webui(owner, key):
    return open_webui(key=key, title=f"{owner} {key}") | {"user_id": owner}


def in_claude(owner, key):
    return claude(key=key, title=f"{owner} {key}") | {"account": {"uuid": owner}}


@pytest.mark.parametrize(("owned", "product"), [(in_open_webui, "Open WebUI"), (in_claude, "Claude")])
def test_an_export_of_several_people_is_refused_before_anything_is_stored(ada, owned, product):
    first, last = [owned("ann", str(key)) for key in range(30)], owned("ben", "x")

    for data in (encoded(*first, last), zipped({"a.json": encoded(*first), "b.json": encoded(last)})):
        with pytest.raises(ImportRefused, match=f"{product} export holds the chats of several people"):
            bring(ada, data)
    assert not Conversation.objects.exists()


def test_one_persons_exports_go_in_without_the_snapshots_of_share_links(ada):
    summary = bring(
        ada, encoded(in_open_webui("shared-a", "s"), in_open_webui("ann", "a"), in_claude("1", "b"))
    )

    assert held_by(ada).keys() == {"ann a", "1 b"}
    assert (summary.skipped, summary.skipped_names) == ({"other_owner": 1}, [])


def test_a_snapshot_alone_goes_in_but_several_may_be_anyones(ada):
    snapshots = [in_open_webui(f"shared-{key}", key) for key in "ab"]

    assert bring(ada, encoded(snapshots[0])).conversations == 1
    with pytest.raises(ImportRefused, match="several people"):
        bring(ada, encoded(*snapshots))


def test_an_operator_takes_one_persons_chats_from_everyones(ada, tmp_path):
    chats = [in_open_webui("ann", "a"), in_open_webui("ben", "b"), open_webui()]
    (file := tmp_path / "all.json").write_bytes(encoded(*chats))
    for options, message in (([], "--owner ID"), (["--owner", "cy"], "No chat in this file")):
        with pytest.raises(CommandError, match=message):
            call_command("import_chats", "ada", file, *options)

    call_command("import_chats", "ada", file, "--owner", "ben", stdout=(out := io.StringIO()))

    assert held_by(ada).keys() == {"ben b"}
    assert out.getvalue().endswith("Other people's chats and share links' snapshots left out: 2\n")
