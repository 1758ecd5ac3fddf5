import re
import uuid

from accounts.models import Invitation, User
from assistant.models import Preferences, SavedAssistant, ToolRun
from conversations.models import Attachment, Conversation, Message, Summary
from conversations.sources import records
from conversations.sources.references import Source
from privacy.models import AuditEntry
from tests.conversations.attachments.uploading import send, upload
from tests.harness.client import Client
from tests.privacy.everything import conversation_of, exchange, fill_every_model, say


def test_a_hit_comes_with_its_neighbours_and_all_that_was_made_from_it(officer, ada):
    chat = conversation_of(ada)
    asked = exchange(ada, chat, "Write to Mueller, Juergen <b>now</b>", "Where does he live?")
    address = exchange(ada, chat, "Lindenweg 5", "Done")
    later = exchange(ada, chat, "Something else", "Yes")
    summary = Summary.objects.create(
        conversation_id=chat, reply=later.reply, last=address.reply, steps=1, authors=[], text="A letter"
    )
    recalling = exchange(ada, conversation_of(ada), "Whom did I write to?", "A customer").reply
    records.record(recalling, [Source("message", asked.message.pk, chat)])
    Conversation.objects.filter(pk=chat).update(title="A letter to a customer")

    page = officer.search("Jürgen Müller").text

    assert officer.reasons(asked.message, asked.reply, address.message, later.message) == [
        *("named", "answer", "nearby", None)
    ]
    assert officer.reasons(recalling, summary, Conversation(pk=chat)) == ["recalled", *["made_from"] * 2]
    assert "<mark>Mueller, Juergen</mark> &lt;b&gt;now" in page
    assert "Lindenweg 5" in page
    shown = [officer.finding(address.message).pk]
    assert "Something else" in officer.post("tick/", shown=shown, widen=chat).text


def test_every_kind_of_text_is_searched_but_the_account_itself(officer, ada):
    stored = fill_every_model(ada, "Quokka-")
    of_the_account = {"name", "first", "last", "mail", "other", "unconfirmed", "subject", "claim"}

    page = officer.search("Quokka").text

    unseen = {text for text in stored if text.replace("Quokka", "<mark>Quokka</mark>") not in page}
    assert {re.split("[-@]", text)[1] for text in unseen} <= of_the_account | {"clientid", "browser"}
    assert "Temporary chat" in page
    kinds = set(officer.case.findings.filter(reason="named").values_list("kind", flat=True))
    assert kinds >= {model._meta.label_lower for model in (Preferences, SavedAssistant, Summary, Invitation)}


def test_a_name_is_found_where_parts_split_it_or_only_a_tools_run_holds_it(officer, ada):
    split, late, keyed = (say(ada, conversation_of(ada, title="Work"), role="assistant") for _ in range(3))
    parts = [
        {"type": "text", "text": "Dear Zoë Quo"},
        {"type": "step-start"},
        {"type": "text", "text": "kka!"},
    ]
    Message.objects.filter(pk=split.pk).update(parts=parts)
    for reply, fields in (
        (late, {"result": {"text": "Zoe Quokka"}}),
        (keyed, {"arguments": {"Zoë Quokka": 1}}),
    ):
        ToolRun.objects.create(pk=uuid.uuid4(), reply=reply, epoch=1, **{"arguments": {}} | fields)

    officer.search("Zoë Quokka")

    assert officer.reasons(split, late, keyed) == ["named"] * 3


def test_a_name_that_is_one_of_our_own_words_finds_no_structure(officer, ada):
    exchange(ada, conversation_of(ada), "Hello", "Hi")
    send(ada, conversation_of(ada), upload(Client(ada)))

    assert "found none of the names" in officer.search("Text", "Done", "State", "Api", "File").text


def test_a_file_shows_only_the_lines_with_the_name(officer, ada):
    content = b"Other Customer owes 3\nZoe Quokka owes 5\nOther Customer owes 4"
    message = send(ada, conversation_of(ada), upload(Client(ada), content, "list.txt"))
    unsent = Attachment(pk=upload(Client(ada), b"Nothing", "Quokka.txt")["id"])

    page = officer.search("Quokka").text

    assert officer.reasons(message, unsent) == ["named"] * 2
    assert "owes 5" in page
    assert "Other Customer" not in page
    assert "the file is deleted" in page


def test_restricted_words_are_neither_searched_nor_shown_and_the_result_says_so(officer, ada, bob):
    shared = conversation_of(ada, bob, title="Work")
    hit, _ = say(ada, shared, "Quokka"), say(bob, shared, "Quokka is Bob's secret")
    summary = {"reply": hit, "last": hit, "steps": 1, "authors": [str(bob.pk)], "text": "Quokka's secret"}
    Summary.objects.create(conversation_id=shared, **summary)
    User.objects.filter(pk=bob.pk).update(restricted=True)

    page = officer.search("Quokka").text

    assert "secret" not in page
    assert "1 item holds one of the names" in page
    assert "1 restricted account was not searched" in page
    assert set(AuditEntry.objects.filter(action="read").values_list("subject", flat=True)) == {ada.pk}


def test_a_search_stops_at_its_limit_says_so_and_then_goes_on(officer, ada, monkeypatch):
    monkeypatch.setattr("privacy.cases.searching.MOST_NEW_HITS", 2)
    monkeypatch.setattr("privacy.cases.listing.FINDINGS_PER_PAGE", 2)
    said = [say(ada, conversation_of(ada, title="Work"), "Quokka") for _ in range(3)]
    Conversation.objects.update(title_typed=True)

    assert "stopped at its limit" in officer.search("Quokka").text
    assert "stopped at its limit" not in (page := officer.search("Quokka").text)
    assert "Page 1 of 2" in page
    assert officer.reasons(*said) == ["named"] * 3


def test_taking_a_name_off_the_list_drops_its_hits_but_no_tick(officer, ada):
    wanted, ticked, stray = (
        exchange(ada, conversation_of(ada), text, "Yes") for text in ("Zoe Quokka", "Zoe?", "Zoe Wombat")
    )
    officer.search("Zoe")
    officer.tick(ticked.message)

    officer.search("Zoe Quokka")

    assert officer.reasons(wanted.message, stray.message, stray.reply) == ["named", None, None]
    assert officer.finding(ticked.message).ticked
