"""The files in an export become attachments, once each."""

import base64
import io
import json
import random
from dataclasses import replace

import msgspec
import pytest
from django.core.files.storage import default_storage
from PIL import Image

from conversations.actions import delete_conversation, share
from conversations.attachments import actions, reading, upload
from conversations.imports import contents, limits
from conversations.imports.file_notes import drop_stale_notes
from conversations.imports.importer import Progress, import_chats
from conversations.imports.inline_images import PLACE, set_aside
from conversations.models import Attachment, Import, Message, text_of
from conversations.storage.quota import storage_of
from extraction import kinds, refusals
from extraction.answers import Reading
from extraction.content import File
from tests.conversations.imports.exports import (
    chain,
    chatgpt,
    chatgpt_node,
    claude,
    encoded,
    open_webui,
    steadychat,
    zipped,
)
from tests.conversations.imports.importing import bring
from tests.harness.client import Client
from tests.privacy.cases.officer import Officer
from tests.privacy.everything import export_of

KEY = "file-" + "A" * 22


def png(edge=24):
    noise = random.Random(1).randbytes(3 * edge * edge)
    Image.frombytes("RGB", (edge, edge), noise).save(output := io.BytesIO(), "PNG")
    return output.getvalue()


def data_url(data):
    return f"data:image/png;base64,{base64.b64encode(data).decode()}"


@pytest.fixture
def quick(monkeypatch):
    """Reads files in this process."""

    def read(file, user, request):
        file.seek(0)
        with refusals.for_any_failure():
            content = kinds.read(File(file.read(), request.name))
        return Reading(content.media_type, pictures=list(content.pictures))

    monkeypatch.setattr(reading, "read", read)


def files_of(user):
    """For each message that has any: its text, and the name and bytes of each file that it shows."""
    found = []
    for message in user.messages.order_by("position"):
        rows = {actions.url_of(each): each for each in message.attachments.all()}
        shown = [rows.pop(part["url"]) for part in message.parts if part["type"] == "file"]
        assert not rows
        if shown:
            found.append((text_of(message.parts), [(each.name, bytes_of(each)) for each in shown]))
    return found


def bytes_of(attachment):
    with attachment.file.open() as file:
        return file.read()


def problems(summary):
    return [(file.name, file.problem) for file in summary.file_names]


def chatgpt_with(*attachments):
    conversation = chatgpt(chain(2), current="m1")
    listed = [{"id": key, "name": name} for key, name in attachments]
    conversation["mapping"]["m0"]["message"]["metadata"] = {"attachments": listed}
    return encoded(conversation)


def claude_with(typed="Read", **texts):
    conversation = claude([("q", None, "user", typed, "")])
    listed = [{"file_name": f"{name}.txt", "extracted_content": text} for name, text in texts.items()]
    conversation["chat_messages"][0]["attachments"] = listed
    return encoded(conversation)


def test_a_model_reads_imported_files_and_only_their_owner_downloads_them(engine, provider, ada, bob):
    chats = chatgpt_with((KEY, "jam.txt"))
    bring(ada, zipped({"conversations.json": chats, f"{KEY}.dat": "Boil for an hour."}))

    reply = Client(ada).send("How long?", ada.memberships.get().conversation_id)
    (call := provider.next_call()).answer("An hour.")
    Client(ada).ended(reply)

    assert "Boil for an hour." in json.dumps(call.body["messages"])
    url = actions.url_of(Attachment.objects.get())
    assert [Client(user).request("GET", url).status_code for user in (ada, bob)] == [200, 404]
    assert storage_of(ada.pk).files == len("Boil for an hour.")


@pytest.mark.parametrize(
    ("path", "name"),
    [
        (f"{KEY}-Pear tree.png", "Pear tree.png"),
        (f"{KEY}.dat", f"{KEY}.png"),
        (f"Export/dalle-generations/{KEY}-1f.png", "1f.png"),
        (f"user-1\\{KEY}.png", f"{KEY}.png"),
    ],
)
@pytest.mark.parametrize("nested", [False, True])
def test_chatgpts_generated_image_joins_its_reply_wherever_it_lies(quick, ada, path, name, nested):
    conversation = chatgpt([("q", None, "user", "Draw", ""), ("a", "image", "assistant", "Here.", "")])
    image = {"content_type": "image_asset_pointer", "asset_pointer": f"sediment://{KEY}"}
    conversation["mapping"]["image"] = chatgpt_node("q", "tool", {"parts": [image]})
    files = {"Files.zip": zipped({path: png()})} if nested else {path: png()}

    summary = bring(ada, zipped({"conversations.json": encoded(conversation)} | files))

    assert files_of(ada) == [("Here.", [(name, png())])]
    assert (summary.messages, summary.files, summary.left_out) == (2, 1, {})


def test_an_edited_message_shares_its_image_and_needs_no_text(quick, ada):
    conversation = chatgpt([], title="")
    for key in "ab":
        content = {"parts": [{"asset_pointer": f"file-service://{KEY}"}, ""]}
        metadata = {"attachments": [{"id": KEY, "name": "pear.png"}]}
        conversation["mapping"][key] = chatgpt_node("root", "user", content, metadata=metadata)

    bring(ada, zipped({"conversations.json": encoded(conversation), f"{KEY}.dat": png()}))

    assert files_of(ada) == [("", [("pear.png", png())])] * 2
    assert (storage_of(ada.pk).files, ada.memberships.get().conversation.title) == (len(png()), "pear.png")


def test_an_attached_export_is_a_file_and_not_imported(quick, ada):
    attached = encoded(claude())
    files = {"conversations.json": chatgpt_with((KEY, "old.json")), f"{KEY}-old.json": attached}

    assert bring(ada, zipped(files)).conversations == 1
    assert files_of(ada) == [("Turn 0", [("old.json", attached)])]


def test_each_bad_file_is_named_with_its_cause_and_stops_nothing(quick, ada, monkeypatch):
    monkeypatch.setattr(contents, "FILE_BYTES", 1000)
    monkeypatch.setattr(limits, "FILES_PER_MESSAGE", 6)
    held = {
        "large": "x" * 1001,
        "empty": "",
        "broken": "y" * 500,
        "odd": png()[:40],
        "good": "Hi",
        "late": "Hi",
    }
    chats = chatgpt_with(*((f"file-{name}", name) for name in ["gone", *held]))
    files = {f"file-{name}.dat": data for name, data in held.items()}
    data = bytearray(zipped({"conversations.json": chats, "file-1-spare.txt": "Hi"} | files))
    data[data.index(b"file-broken.dat") + 17] ^= 0xFF

    summary = bring(ada, data)

    assert problems(summary) == [
        *[("gone", "missing"), ("large", "too_large"), ("empty", "damaged"), ("broken", "damaged")],
        *[("odd", "unreadable"), ("late", "too_many"), ("spare.txt", "unused")],
    ]
    assert (summary.files, summary.left_out) == (2, {"files": 6})
    assert files_of(ada) == [("Turn 0", [("odd", held["odd"]), ("good", b"Hi")])]


def test_files_never_take_the_room_of_later_conversations_and_come_once_there_is_room(ada, settings):
    settings.STORAGE_MIB_PER_USER = 0.01
    data = zipped({"a.json": claude_with(book="x" * 6000, note="Hi"), "b.json": encoded(chatgpt())})

    first = bring(ada, data)
    settings.STORAGE_MIB_PER_USER = 1
    second = bring(ada, data)

    assert (first.conversations, first.files, problems(first)) == (2, 1, [("book.txt", "over_quota")])
    assert (second.files, second.files_already_here, second.left_out) == (1, 1, {})


def test_open_webuis_images_make_no_conversation_too_large(quick, ada, monkeypatch):
    monkeypatch.setattr(limits, "CONVERSATION_BYTES", 2**16)
    large, small, code = png(400), png(2), f"a {{ background: url({data_url(png())}) }}"
    messages = (conversation := open_webui() | {"user_id": "ann"})["chat"]["history"]["messages"]
    messages["q"]["files"] = [
        *(
            {"type": "image", "url": url}
            for url in (data_url(large), data_url(small), "/api/v1/files/1/content")
        ),
        {"type": "file", "name": "jam.pdf", "url": "/api/v1/files/2", "file": {"data": {"content": "Boil."}}},
    ]
    messages["b"]["content"] = f"![A pear]({data_url(large)}) {code}"

    summary = bring(ada, encoded(conversation).replace(b"/", b"\\/"))

    assert files_of(ada) == [
        ("What is a quince?", [("image.png", large), ("image.png", small), ("jam.pdf.txt", b"Boil.")]),
        (f"A pear {code}", [("image.png", large)]),
    ]
    assert problems(summary) == [("image", "missing")]


def test_where_a_chunk_ends_changes_no_image():
    data = json.dumps([{"url": data_url(png(40))}] * 2).replace("/", "\\/").encode()
    length = str(len(image := base64.b64encode(png(40))))
    for size in (1, 7, 999, 2001, len(data)):
        kept = io.BytesIO()
        chunks = (data[at : at + size] for at in range(0, len(data), size))
        rest = b"".join(set_aside(chunks, lambda piece, kept=kept: kept.tell() + kept.write(piece)))
        places = [PLACE.search(each["url"]).groups() for each in json.loads(rest)]
        assert (places, kept.getvalue()) == ([("0", length), (length, length)], image * 2)


def test_a_paste_is_a_file_only_if_its_message_lacks_it(ada, bob, monkeypatch):
    bring(ada, claude_with(paste="Peel them."))
    monkeypatch.setattr(limits, "MESSAGE_CHARACTERS", 10)
    bring(bob, claude_with(paste="Peel them."))

    assert (files_of(ada), text_of(ada.messages.get().parts)) == ([], "Read\n\nPeel them.")
    assert files_of(bob) == [("Read", [("paste.txt", b"Peel them.")])]


@pytest.mark.parametrize("shared", [False, True])
def test_a_message_from_an_earlier_import_gains_its_files_unless_others_can_read_it(ada, bob, shared):
    bring(ada, claude_with("", paste=""))
    if shared:
        share(ada, ada.memberships.get().conversation_id, "bob", "viewer")

    summary = bring(ada, claude_with("", paste="Peel them."))

    assert files_of(ada) == ([] if shared else [("", [("paste.txt", b"Peel them.")])])
    assert problems(summary) == ([("paste.txt", "shared")] if shared else [])


@pytest.mark.parametrize("meanwhile", ["crash", "half stored", "import", "share", "delete"])
def test_whatever_happens_while_a_file_is_stored_none_is_doubled_or_left_behind(
    transactional_db, ada, bob, monkeypatch, meanwhile
):
    data, store, progress, stored = claude_with(a="One", b="Two"), upload.store, Progress(), []

    def disturbed(row, prepared):
        stored.append(row.file.name)
        is_second = len(stored) == 2
        store(
            row, replace(prepared, file=io.BytesIO(b"T")) if is_second and "half" in meanwhile else prepared
        )
        conversation = ada.memberships.get().conversation_id
        match is_second and meanwhile:
            case "crash" | "half stored":
                raise SystemExit
            case "import":
                bring(ada, data)
            case "share":
                share(ada, conversation, "bob", "viewer")
            case "delete":
                delete_conversation(ada, conversation)

    monkeypatch.setattr(upload, "store", disturbed)
    try:
        import_chats(ada, io.BytesIO(data), progress, lambda: None)
    except SystemExit:
        import_chats(ada, io.BytesIO(data), progress, lambda: None)
        assert (progress.summary.files, progress.summary.files_already_here) == (2, 0)

    files = [("a.txt", b"One"), ("b.txt", b"Two")]
    assert files_of(ada) == {"share": [("Read", files[:1])], "delete": []}.get(meanwhile, [("Read", files)])
    assert set(filter(default_storage.exists, stored)) == set(
        Attachment.objects.values_list("file", flat=True)
    )


def test_a_personal_export_brings_its_files(transactional_db, quick, ada, bob):
    messages = (conversation := open_webui())["chat"]["history"]["messages"]
    messages["q"]["files"] = [{"name": "Café menu.txt", "content": "Jam"}]
    for key in "ab":
        messages[key]["files"] = [{"url": data_url(png(2))}]
    bring(ada, encoded(conversation))
    archive = export_of(ada).fp.getvalue()

    summaries = [bring(user, archive) for user in (bob, bob, ada)]

    assert [(each.files, each.left_out) for each in summaries] == [(3, {}), (0, {}), (0, {})]
    assert files_of(bob) == files_of(ada)
    assert storage_of(bob.pk).files == storage_of(ada.pk).files


def test_an_export_that_names_anothers_attachment_gets_nothing_of_it(ada, bob):
    bring(ada, claude_with(diary="Secret"))
    hers = Attachment.objects.get()
    conversation = steadychat()
    conversation["messages"][0]["parts"].append(actions.part_of(hers))
    row = {"id": str(hers.pk), "message": "q", "media_type": "text/plain", "file": hers.file.name}

    summary = bring(bob, encoded(conversation, row))

    assert problems(summary) == [("diary.txt", "missing")]
    assert str(hers.pk) not in json.dumps(list(Message.objects.filter(author=bob).values_list("parts")))
    assert not bob.attachments.exists()


def test_one_persons_chats_from_everyones_reach_no_other_persons_file(ada):
    hers, his = (open_webui(key=owner) | {"user_id": owner} for owner in ("ann", "ben"))
    hers["chat"]["history"]["messages"]["q"]["files"] = [{"url": data_url(png())}]
    urls = [f"data:image/png;base64,{'0' * 16}:0:1000", KEY]
    his["chat"]["history"]["messages"]["q"]["files"] = [{"url": url} for url in urls]
    data = zipped({"all.json": encoded(hers, his), f"{KEY}-diary.txt": "Secret"})

    import_chats(ada, io.BytesIO(data), progress := Progress(), lambda: None, "ben")

    assert problems(progress.summary) == [("image", "damaged"), (KEY, "missing")]
    assert not Attachment.objects.exists()


def test_importing_again_does_not_undo_a_redaction(transactional_db, ada, root):
    export = claude_with("Progress: ███", paste="Call Zoe Quokka.", notes="Plain notes")
    assert bring(ada, export).files == 1
    (officer := Officer(root)).search("Zoe Quokka")
    officer.carry_out("redact")

    summary = bring(ada, export)

    assert (summary.file_problems, [each.name for each in ada.attachments.all()]) == (
        {"redacted": 1},
        ["notes.txt"],
    )


def test_a_summarys_notes_go_with_their_conversation(ada):
    summary = bring(ada, claude_with(diagnosis=""))
    job = Import.objects.create(user=ada, status="complete", summary=msgspec.to_builtins(summary))
    assert "diagnosis" in str(job.summary)

    delete_conversation(ada, ada.memberships.get().conversation_id)
    drop_stale_notes(summary, ada)

    job.refresh_from_db()
    assert (job.summary["file_names"], summary.file_names, job.summary["file_problems"]) == (
        [],
        [],
        {"missing": 1},
    )
