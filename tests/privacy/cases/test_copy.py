import uuid

from assistant.models import Disclosure, ToolRun, Usage
from assistant.tools.runs import TOOL_SERVER
from conversations.models import Link
from conversations.sources import records
from conversations.sources.references import Source
from privacy.models import AuditEntry
from tests.conversations.attachments.uploading import send, upload
from tests.harness.client import Client
from tests.privacy.everything import conversation_of, exchange, places_that_hold, say


def served_by(sent, host):
    Usage.objects.filter(reply=sent.reply).update(host=host)
    return sent


def call_tool(reply, server, **arguments):
    run = ToolRun.objects.create(pk=uuid.uuid4(), reply=reply, arguments=arguments, epoch=1)
    Disclosure.objects.create(user=reply.author, call=run.pk, provider=TOOL_SERVER, model=server)


def test_the_copy_has_only_what_was_ticked_and_those_who_really_got_it(officer, ada, bob):
    chat = conversation_of(ada, bob, title="Work")
    before = served_by(exchange(ada, chat, "Unrelated", "Yes"), "before.example")
    hit = served_by(exchange(ada, chat, "<i>Quokka</i> owes 5", "He **must** pay"), "first.example")
    after = served_by(exchange(bob, chat, "Unticked", "Yes"), "later.example")
    served_by(exchange(ada, chat, "Another branch", "Yes", parent=before.reply.pk), "branch.example")
    recalling = served_by(exchange(ada, conversation_of(ada), "Who?", "Him"), "recall.example")
    records.record(recalling.reply, [Source("message", hit.message.pk, chat)])
    call_tool(before.reply, "weather", city="Perth")
    call_tool(hit.reply, "crm", name="Quokka")
    for end in (before, after):
        Link.objects.create(conversation_id=chat, creator=ada, message=end.reply, digest=uuid.uuid4().hex)
    officer.search("Quokka")
    officer.tick(hit.message, hit.reply)

    assert "the 2 ticked items" in officer.post("tick/", then="copy").text
    response = officer.get("download/")

    copy = " ".join(response.text.split())
    assert response["Content-Disposition"].startswith("attachment")
    wanted = ("&lt;i&gt;Quokka&lt;/i&gt; owes 5", "<strong>must</strong>", "first.example", "later.example")
    wanted += ("recall.example", "“crm”", "It was sent your name", "(2 at present)", "1 such link is open")
    assert [each for each in wanted if each not in copy] == []
    unwanted = ("Unrelated", "Unticked", "before.example", "branch.example", "weather", " ada", "bob", "None")
    assert [each for each in unwanted if each in copy] == []
    assert AuditEntry.objects.get(action="case_copy").detail["items"] == 2
    assert not places_that_hold("holds about you")


def test_a_copy_says_that_nothing_is_held_only_if_nothing_was_found(officer, ada):
    say(ada, conversation_of(ada, title="Work"), "Quokka")

    officer.search("Wombat")
    assert "We found none of these names" in officer.get("download/").text
    officer.search("Quokka")
    assert "Nothing is ticked" in officer.get("download/").text


def test_the_shorter_copy_leaves_out_the_other_people_in_a_message(officer, ada):
    say(
        ada,
        conversation_of(ada, title="Work"),
        'Wombat owes 3\nQuokka owes 5\n{"a": "Numbat"}, {"b": "Quokka"}',
    )
    officer.search("Quokka")
    officer.tick()

    whole, shorter = officer.get("download/").text, officer.get("download/", lines="").text

    assert [name in whole for name in ("owes 5", "Wombat", "Numbat")] == [True, True, True]
    assert [name in shorter for name in ("owes 5", "Wombat", "Numbat")] == [True, False, False]


def test_the_shorter_copy_shows_no_markdown(officer, ada):
    table = "| Who | Owes |\n|---|---|\n| Wombat | 3 |\n| *Quokka* | 5 |"
    exchange(ada, conversation_of(ada, title="Work"), "Who?", f"## **Quokka** & `<b>`\n\n{table}")
    officer.search("Quokka")
    officer.tick()

    shorter = officer.get("download/", lines="").text

    assert "<mark>Quokka</mark> &amp; &lt;b&gt;" in shorter
    assert "<mark>Quokka</mark> · 5" in shorter
    assert [each for each in ("*", "##", "|", "Wombat") if each in shorter] == []


def test_the_copy_names_only_the_files_that_name_the_person(officer, ada):
    texts = {"guests.txt": b"Zoe Quokka", "Quokka.txt": b"Letter", "menu.txt": b"Soup"}
    files = [upload(Client(ada), text, name) for name, text in texts.items()]
    send(ada, conversation_of(ada, title="Work"), *files)
    assert "menu.txt" in officer.search("Quokka").text
    officer.tick()

    copy = officer.get("download/").text

    assert [name for name in texts if name in copy] == ["guests.txt", "Quokka.txt"]
