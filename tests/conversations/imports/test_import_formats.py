import copy
import io
import json

import pytest

from assistant.history.replies import steps_of
from conversations.deleting import delete_message
from conversations.imports.chat import Chat, File
from conversations.imports.reading import Reader
from conversations.imports.summary import ImportRefused, Skipped
from conversations.models import Conversation, Message
from tests.conversations.imports.exports import (
    PRODUCTS,
    chain,
    chatgpt,
    chatgpt_node,
    claude,
    encoded,
    open_webui,
    steadychat,
)
from tests.conversations.imports.importing import bring, held_by
from tests.conversations.test_download import read as read_download
from tests.harness.client import Client
from tests.privacy.everything import conversation_of, exchange, export_of


def read(conversation):
    (chat,) = Reader(io.BytesIO(json.dumps(conversation).encode()))
    return chat


def texts(chat):
    return [[part.get("text") or part["sourceId"] for part in node.parts] for node in chat.nodes]


@pytest.mark.parametrize("product", PRODUCTS)
def test_branches_the_current_one_times_titles_and_reasoning_are_kept(ada, product):
    bring(ada, encoded(product()))

    question, fruit = "What is a quince?", "A fruit, café-coloured 🍐."
    messages = [
        (None, "user", question, "", 1),
        (question, "assistant", fruit, "They ask about fruit.", 2),
        (question, "assistant", "A tree.", "", 3),
    ]
    assert held_by(ada) == {"Quinces": (fruit, messages)}


def places(value, path=()):
    entries = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, inner in entries:
        yield (*path, key)
        yield from places(inner, (*path, key))


def with_changed(conversation, path, *value):
    inner = changed = copy.deepcopy(conversation)
    for key in path[:-1]:
        inner = inner[key]
    inner.__setitem__(path[-1], *value) if value else inner.pop(path[-1])
    return changed


@pytest.mark.parametrize("product", PRODUCTS)
def test_no_odd_field_troubles_another_conversation_and_a_missing_one_damages_nothing(product):
    for path in places(conversation := product()):
        for value in ((), (None,), ([[1]],), ({"a": {}},), (1e300,), ("\ud83d\0",)):
            if path == ("version",):
                continue
            data = json.dumps([with_changed(conversation, path, *value), product(title="Sound")]).encode()
            odd, sound = Reader(io.BytesIO(data))
            assert sound.title == "Sound"
            if value in ((), (None,)) and len(path) > 1:
                assert isinstance(odd, Chat) or odd.reason == "empty" or path == ("chat", "history"), path


def test_chatgpts_hidden_messages_tools_and_citation_marks_are_left_out():
    conversation = chatgpt([])
    answer = 'Ask \ue200entity\ue202["people","Ada"]\ue201.\ue200cite\ue202turn0search1\ue201'
    pages = [{"items": [{"url": "https://example.org/a", "title": "A"}, {"url": "javascript:alert(1)"}]}]
    conversation["mapping"] |= {
        "context": chatgpt_node("root", "user", {"content_type": "user_editable_context"}),
        "q": chatgpt_node("context", "user", {"parts": [{"asset_pointer": "file-service://1"}]}),
        "call": chatgpt_node("q", "assistant", {"text": "search()"}, recipient="web"),
        "result": chatgpt_node("call", "tool", {"parts": ["found"]}),
        "a": chatgpt_node("result", "assistant", {"parts": [answer]}, metadata={"content_references": pages}),
    }

    chat = read(conversation)

    assert texts(chat) == [["[A file that was not imported]"], ["Ask Ada.", "https://example.org/a"]]
    assert [node.parent for node in chat.nodes] == ["", "q"]
    assert chat.left_out == {"instructions": 1, "tool_calls": 2, "citations": 1}


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("Tart【4:1†source】【7†L6-L9】.", "Tart."),
        ("【注意】Tart【11†(Orchard)】", "【注意】Tart"),
        ("Strip `【1†a】` or\n```\n【2†b】\n```【3†c】", "Strip `【1†a】` or\n```\n【2†b】\n```"),
    ],
)
def test_chatgpts_older_citations_become_sources(written, kept):
    conversation = chatgpt([("q", None, "user", "【1†mine】", ""), ("a", "q", "assistant", written, "")])
    page = {"metadata": {"url": "https://example.org/q", "title": "Q"}}
    citations = [page, page, {"metadata": {"type": "file", "name": "a.pdf"}}, {"invalid_reason": "?"}]
    conversation["mapping"]["a"]["message"]["metadata"] = {"citations": citations}

    assert texts(chat := read(conversation)) == [["【1†mine】"], [kept, "https://example.org/q", "a.pdf"]]
    assert chat.left_out == {"citations": 1}


def test_claudes_pastes_join_the_text_and_its_other_attachments_are_files():
    conversation = claude([("q", None, "user", "Shorten", "")])
    texts_by_name = {"paste.txt": "Peel them.", "": "Boil them.", "jam.docx": "Add sugar."}
    conversation["chat_messages"][0] |= {
        "attachments": [
            {"file_name": name, "extracted_content": text} for name, text in texts_by_name.items()
        ],
        "files": [{"file_name": "jam.docx"}, {"file_name": "photo.png"}],
    }

    assert texts(chat := read(conversation)) == [["Shorten", "Peel them.", "Boil them."]]
    assert [file for file in chat.nodes[0].files if not file.is_paste] == [
        File("jam.docx", text="Add sugar."),
        File("photo.png"),
    ]


@pytest.mark.parametrize(
    ("tool", "given", "kept"),
    [
        ("artifacts", {"title": "Jam", "type": "text/markdown", "content": "# Jam"}, "**Jam**\n\n# Jam"),
        ("artifacts", {"language": "python", "content": "a = '```'"}, "````python\na = '```'\n````"),
        ("artifacts", {"old_str": "1 kg\nsugar", "new_str": "2 kg"}, "```diff\n-1 kg\n-sugar\n+2 kg\n```"),
        (
            "create_file",
            {"path": "/mnt/user-data/outputs/a.sh", "file_text": "ls"},
            "**a.sh**\n\n```sh\nls\n```",
        ),
        ("create_file", {"path": "/tmp/a.sh", "file_text": "ls"}, None),
    ],
)
def test_claudes_artifacts_are_part_of_the_reply(tool, given, kept):
    conversation = claude([("a", None, "assistant", "Here.", "")])
    conversation["chat_messages"][0]["content"].append({"type": "tool_use", "name": tool, "input": given})

    assert texts(chat := read(conversation)) == [["Here.", kept] if kept else ["Here."]]
    assert chat.left_out == ({} if kept else {"tool_calls": 1})


def test_chatgpts_canvas_is_part_of_the_reply():
    conversation = chatgpt([("a", "done", "assistant", "Here.", "")])
    canvas = json.dumps({"name": "Jam", "type": "document", "content": "Boil."})
    conversation["mapping"] |= {
        "call": chatgpt_node("root", "assistant", {"parts": [canvas]}, recipient="canmore.create_textdoc"),
        "done": chatgpt_node("call", "tool", {"parts": ["Created."]}),
    }

    assert texts(read(conversation)) == [["**Jam**\n\nBoil.", "Here."]]


def test_open_webuis_pasted_text_and_sources_are_kept_in_order():
    messages = (conversation := open_webui())["chat"]["history"]["messages"]
    messages["q"]["files"] = [{"name": "Pasted_Text_1.txt", "file": {"data": {"content": "Peel them."}}}]
    messages["b"]["sources"] = [
        {"source": {"name": "book.pdf"}, "metadata": [{"source": "17", "page": page} for page in (1, 2)]},
        {"metadata": [{"source": "https://example.org/a"}]},
        {"source": {"url": "https://example.org/b"}},
        {"document": ["No more is known."]},
    ]

    question, _, reply = texts(chat := read(conversation))

    assert question == ["What is a quince?", "Peel them."]
    assert reply == ["A tree.", "book.pdf", "https://example.org/a", "https://example.org/b"]
    assert chat.left_out == {"citations": 1}


def test_an_old_claude_export_has_only_texts_in_a_row():
    messages = [{"sender": "human", "text": "One"}, {"sender": "assistant", "text": "Two", "content": []}]
    chat = read({"name": "", "chat_messages": messages})

    assert texts(chat) == [["One"], ["Two"]]
    assert chat.nodes[1].parent == chat.nodes[0].key


def test_open_webuis_output_is_not_repeated_by_its_content():
    conversation = open_webui()
    conversation["chat"]["history"]["messages"]["a"]["output"] = [
        {"type": "reasoning", "content": [{"type": "output_text", "text": "Hmm."}]},
        {"type": "function_call", "name": "search"},
        {"type": "message", "content": [{"type": "output_text", "text": "A pome."}]},
    ]

    assert texts(chat := read(conversation))[1] == ["Hmm.", "A pome."]
    assert chat.left_out == {"tool_calls": 1}


def test_nothing_that_could_act_or_point_at_a_file_is_taken_from_a_download(transactional_db, ada):
    conversation = steadychat()
    conversation["messages"][2] |= {"status": "waiting", "metadata": {"withheld": True, "model": "m"}}
    conversation["messages"][2]["parts"] = [
        {"type": "file", "url": "/api/attachments/1/"},
        {"type": "tool-erase", "state": "approval-responded", "approval": {"approved": True}},
        {"type": "data-summary", "data": {}},
        {"type": "text", "text": "Plain", "providerMetadata": {"a": 1}},
    ]

    summary = bring(ada, encoded(conversation))

    reply = Client(ada).message({"id": ada.messages.get(position=3).pk})
    assert reply["parts"] == [{"type": "step-start"}, {"type": "text", "text": "Plain", "state": "done"}]
    assert (reply["status"], reply["metadata"]) == ("complete", {"model": "m"})
    assert summary.left_out == {"files": 1, "tool_calls": 1, "other_content": 1}


def test_a_source_keeps_only_its_name_or_web_address_and_its_id_holds_neither(ada):
    conversation = steadychat()
    conversation["messages"][2]["parts"] += [
        {
            "type": "source-document",
            "sourceId": "a",
            "title": "Jo.pdf",
            "providerMetadata": {"steadychat": {}},
        },
        {"type": "source-url", "url": "/c/1/", "title": "Another conversation"},
    ]

    assert bring(ada, encoded(conversation)).left_out == {"citations": 1}
    assert ada.messages.get(position=3).parts[2:] == [
        {"type": "source-document", "sourceId": "1", "mediaType": "text/plain", "title": "Jo.pdf"}
    ]


def test_a_download_of_a_later_version_is_refused():
    assert read(steadychat() | {"version": 1.0}).title == "Quinces"
    with pytest.raises(ImportRefused, match="newer Steadychat"):
        read(steadychat() | {"version": 2})


def test_a_personal_export_comes_back_with_the_gaps_that_others_left_closed(transactional_db, ada, bob, eve):
    shared = conversation_of(ada, bob, title="Ours")
    for user, word in ((ada, "one"), (bob, "two"), (ada, "three")):
        exchange(user, shared, f"{word}?", f"{word}!")
    archive = export_of(ada)

    assert bring(ada, archive.fp.getvalue()).messages == 0
    bring(eve, archive.fp.getvalue())
    assert bring(eve, archive.read("data/messages.json")).already_here == 4

    current, messages = held_by(eve)["Ours"]
    assert current == "three!"
    assert [message[0] for message in messages] == [None, "one?", "one!", "three?"]


def test_a_real_download_comes_back(transactional_db, ada, bob):
    exchange(ada, own := conversation_of(ada, title="Mine"), "One?", "One!")
    download = Client(ada).request("GET", f"/api/conversations/{own}/download/?format=json")

    bring(bob, read_download(download).encode())

    assert held_by(bob) == held_by(ada)


def test_parents_come_first_despite_cycles_and_missing_parents():
    links = {"a": "c", "b": "a", "c": "b", "d": "d", "e": "gone", "f": "g", "g": "b"}
    chat = read(claude([(key, parent, "user", key, "") for key, parent in links.items()]))

    expected = [("a", ""), ("b", "a"), ("c", "b"), ("d", ""), ("e", ""), ("g", "b"), ("f", "g")]
    assert [(node.key, node.parent) for node in chat.nodes] == expected


def test_a_very_deep_chain_can_be_listed_backwards():
    chat = read(chatgpt(chain(20_000)[::-1]))

    assert [node.key for node in chat.nodes] == [f"m{number}" for number in range(20_000)]


def test_an_export_that_holds_more_than_its_original_comes_back_as_a_copy(transactional_db, ada):
    own = conversation_of(ada, title="Mine")
    for word in ("one", "two"):
        exchange(ada, own, f"{word}?", f"{word}!")
    archive = export_of(ada).fp.getvalue()
    ada.memberships.update(current=None)
    Message.objects.latest("position").delete()

    first, second = bring(ada, archive), bring(ada, archive)

    assert (first.conversations, first.messages, first.already_here) == (1, 4, 0)
    assert (second.messages, second.already_here) == (0, 4)


def test_a_personal_export_keeps_the_guard_on_recall_and_leaves_temporary_chats(transactional_db, ada, bob):
    for flag in ("temporary", "holds_recall"):
        exchange(ada, conversation := conversation_of(ada, title=flag), "Why?", "So.")
        Conversation.objects.filter(pk=conversation).update(**{flag: True})

    summary = bring(bob, export_of(ada).fp.getvalue())

    assert summary.skipped_names == [Skipped("temporary", "temporary")]
    assert bob.memberships.get().conversation.holds_recall


def test_a_download_keeps_the_guard_on_recall_and_gets_no_title_from_what_remains(transactional_db, ada, bob):
    first = exchange(ada, conversation := conversation_of(ada), "About Jo", "Where?")
    exchange(ada, conversation, "12 Elm Street", "Noted.")
    Conversation.objects.update(holds_recall=True)
    delete_message(ada, first.message.pk)
    download = Client(ada).request("GET", f"/api/conversations/{conversation}/download/?format=json")

    bring(bob, read_download(download).encode())

    imported = bob.memberships.get().conversation
    assert (imported.title, imported.holds_recall) == ("", True)


def test_the_marks_of_deleted_messages_come_back(transactional_db, ada, bob):
    conversation = conversation_of(ada, title="Mine")
    first, _, last = (exchange(ada, conversation, f"{word}?", f"{word}!") for word in ("one", "two", "three"))
    for each in (first, last):
        delete_message(ada, each.message.pk)

    bring(bob, export_of(ada).fp.getvalue())

    marks = bob.messages.order_by("position").values_list("removed_before", "removed_after")
    assert list(marks) == [(True, None), (None, True)]


def test_the_texts_around_a_tool_call_stay_apart_for_a_model(ada):
    before, after = ({"type": "text", "text": text} for text in ("Let me look.", "It is 4."))
    (chat := steadychat(chain(2), current="m1"))["messages"][1]["parts"] = [
        before,
        {"type": "tool-sum"},
        after,
    ]

    bring(ada, encoded(chat))

    steps = steps_of(Message.objects.get(role="assistant").parts, with_thoughts=False)
    assert [step.text for step in steps] == ["Let me look.", "It is 4."]
