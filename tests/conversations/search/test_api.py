from accounts.models import User
from conversations.models import Conversation, Member
from tests.conversations.search.writing import find_messages, found, search, write

LIST = "/api/conversations/"


def test_a_hit_names_its_place_and_only_members_get_it(ada, owner, editor, outsider, conversation):
    message = write(ada, conversation, "A <b>quince</b>")

    [hit] = search(editor, "quince")

    assert hit == {
        "file": None,
        "conversation": conversation,
        "title": "Plans",
        "message": str(message.pk),
        "role": "user",
        "author": {"id": str(ada.pk), "username": "ada"},
        "created_at": owner.messages(conversation)[0]["created_at"],
        "snippet": "A <b>quince</b>",
        "matches": [[5, 11]],
    }
    assert search(outsider, "quince") == search(outsider, "quince", conversation=conversation) == []


def test_what_a_co_author_wrote_elsewhere_stays_out(bob, owner, editor, conversation):
    write(bob, conversation, "A shared quince")
    write(bob, editor.conversation(title="Quinces"), "A private quince")
    Member.objects.filter(user=bob, conversation=conversation).delete()

    assert [hit["snippet"] for hit in search(owner, "quince")] == ["A shared quince"]
    assert [each["title"] for each in search(owner, "quince", LIST)] == ["Plans"]


def test_restricted_authors_and_temporary_chats_stay_out(ada, bob, owner, editor, conversation):
    write(ada, owner.conversation(temporary=True, title="Quince"), "A passing quince")
    write(ada, conversation, "Ada's quince")
    write(bob, conversation, "Bob's quince")

    User.objects.filter(pk=ada.pk).update(restricted=True)

    assert found("quince") == ["Bob's quince"]
    assert [hit["title"] for hit in search(editor, "quince")] == [""]
    assert search(editor, "plans", LIST) == []


def test_pages_hold_every_hit_once_newest_first(ada, owner, conversation, django_assert_max_num_queries):
    write(ada, owner.conversation(), "Quince elsewhere")
    newest_first = [write(ada, conversation, f"Quince {number}") for number in range(53)][::-1]

    with django_assert_max_num_queries(2 * 6):
        hits = search(owner, "quince", conversation=conversation)
    page = find_messages(Conversation.objects.all(), "quince", offset=10, limit=5)

    assert [hit["message"] for hit in hits] == [str(message.pk) for message in newest_first]
    assert [hit.message for hit in page] == newest_first[10:15]


def test_a_found_conversation_brings_its_newest_hits(ada, owner, django_assert_max_num_queries):
    for count in (0, 3, 5):
        conversation = owner.conversation(title="Quinces")
        for number in range(count):
            write(ada, conversation, f"Quince {number}")

    with django_assert_max_num_queries(11):
        listed = search(owner, "quince", LIST)

    assert [([hit["snippet"] for hit in each["hits"]], each["more_hits"]) for each in listed] == [
        (["Quince 4", "Quince 3", "Quince 2"], True),
        (["Quince 2", "Quince 1", "Quince 0"], False),
        ([], False),
    ]


def test_a_renamed_conversation_is_found_by_its_new_title_only(owner, editor, conversation):
    editor.succeed("PATCH", f"{LIST}{conversation}/", {"title": "Résumé"})

    assert [len(search(owner, query, LIST)) for query in ("plans", "resum")] == [0, 1]
