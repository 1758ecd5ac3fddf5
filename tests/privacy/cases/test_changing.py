import contextlib
import io
import re
import uuid

import pytest
from django.db.models.signals import post_save
from PIL import Image

from accounts.models import User
from assistant.models import Preferences, ToolRun
from conversations.models import Conversation, Message, Summary
from conversations.search import search_key
from conversations.sources import records
from conversations.sources.references import Reference, Source
from conversations.sources.resolving import resolve
from privacy.audit import COMMAND
from privacy.auditing.wording import describe
from privacy.cases.job import work_on_case
from privacy.erasure.scrub import request_scrub
from privacy.export.queue import request_export
from privacy.models import AuditEntry, Case, Export
from streams import log
from streams.errors import Gone
from tests.conversations.attachments.uploading import body_of, send, stored_files, upload
from tests.harness.client import Client, text_of
from tests.privacy.cases.officer import erase_in_a_case
from tests.privacy.everything import (
    _delegate,
    conversation_of,
    exchange,
    export_of,
    places_that_hold,
    say,
    unpacked,
)
from tests.privacy.exporting import build_exports
from tests.privacy.locks import FREE, HELD, locks_when
from tests.privacy.working import finish_deleting, run_jobs


def texts(user, conversation):
    return [text_of(message) for message in Client(user).messages(conversation)]


def title_of(conversation):
    return Conversation.objects.get(pk=conversation).title


def test_a_redaction_reaches_every_copy_and_closing_takes_the_names_too(officer, ada, caplog):
    chat, typed = conversation_of(ada), conversation_of(ada, title="Ask Quokka today")
    first = exchange(ada, chat, "Is Quokka here?", "Yes, **Quokka** is.")
    _delegate(first.reply, "Find Quokka", "Quokka is in")
    last = exchange(ada, chat, "Thanks", "Tell Quokka", live=True)
    summary = {
        "reply": last.reply,
        "last": first.reply,
        "steps": 1,
        "authors": [],
        "text": "A small marsupial",
    }
    Summary.objects.create(conversation_id=chat, **summary)
    Preferences.objects.create(user=ada, instructions="Quokka is my client")
    request_export(ada.pk, COMMAND)
    build_exports()
    officer.search("Quokka")

    receipt = officer.carry_out("redact")

    assert texts(ada, chat) == ["Is ██████ here?", "Yes, **██████** is.", "Thanks", "Tell ██████"]
    assert (title_of(chat), title_of(typed)) == ("", "Ask ██████ today")
    assert (Preferences.objects.get().instructions, Summary.objects.count()) == ("██████ is my client", 0)
    assert Message.objects.get(pk=first.message.pk).text_key == search_key("Is ██████ here?")
    with pytest.raises(Gone):
        log.states([first.reply.pk])[first.reply.pk].check(0)
    assert (receipt.is_verified, receipt.left) == (True, [])

    officer.post("receipt/")
    finish_deleting()

    assert places_that_hold("quokka") == set()
    assert "quokka" not in caplog.text.lower()
    assert officer.get().context["receipt"].is_verified
    assert (officer.case.findings.count(), bool(officer.case.request.answered_on)) == (0, True)


def test_a_redacted_reply_keeps_its_shape_and_loses_what_its_provider_signed(officer, ada):
    reply = say(ada, conversation_of(ada, title="Work"), role="assistant")
    call = {"type": "dynamic-tool", "toolCallId": "c", "toolName": "crm", "state": "output-available"}
    thought = {"type": "reasoning", "text": "Hm", "providerMetadata": {"openai": {"encrypted": "abc"}}}
    given = {"input": {"Ann Lee": 1, "Lee Ann": 2, "number": 4711}, "output": r'{"name": "Ann L\u00e9e"}'}
    Message.objects.filter(pk=reply.pk).update(parts=[thought, call | given])
    officer.search("Ann Lee", "4711")

    officer.carry_out("redact")

    thought, redacted = Message.objects.get().parts
    assert thought == {"type": "reasoning", "text": "Hm"}
    assert redacted.pop("output") == '{"name": "████████████"}'
    assert (sorted(map(str, redacted.pop("input").values())), redacted) == (["1", "2", "████"], call)


def test_what_recalled_a_message_shows_it_redacted_and_loses_its_export(officer, ada, bob):
    source = say(ada, conversation_of(ada, bob, title="Work"), "Quokka lives here")
    reply = say(bob, conversation_of(bob, title="His"), role="assistant")
    call = {"type": "dynamic-tool", "toolCallId": "c", "toolName": "recall", "state": "output-available"}
    Message.objects.filter(pk=reply.pk).update(
        parts=[call | {"output": str(Reference("message", source.pk, (0, 12)))}]
    )
    records.record(reply, [Source("message", source.pk, source.conversation_id)])
    request_export(bob.pk, COMMAND)
    build_exports()
    officer.search("Quokka")

    receipt = officer.carry_out("redact")

    reply.refresh_from_db()
    assert resolve({reply.pk: reply.parts}, bob.pk).parts[reply.pk][0]["output"] == "██████ lives"
    assert not Export.objects.filter(status="ready").exists()
    assert (receipt.is_verified, "from what was found" in receipt.left[0]) == (False, True)


def test_a_ticked_neighbour_without_a_name_is_blacked_out_whole_after_a_warning(officer, ada):
    chat = conversation_of(ada, title="Work")
    named, address, _ = (say(ada, chat, text) for text in ("Call Quokka", "Elm St 5", "Thanks"))
    officer.search("Quokka")
    officer.tick(named, address)
    assert "all of its text" in officer.get("redact/").text

    officer.carry_out("redact", named, address)
    officer.carry_out("redact", named)

    assert texts(ada, chat) == ["Call ██████", "████████", "Thanks"]
    assert officer.case.redacted == 2


def test_a_redacted_file_goes_and_only_its_redacted_text_stays(officer, ada, bob):
    api, photo = Client(ada), io.BytesIO()
    Image.new("RGB", (8, 8)).save(photo, "PNG")
    named = [upload(api, b"Guests: Zoe Quokka"), upload(api, photo.getvalue(), "Quokka.png")]
    other = upload(api, b"Menu")
    message = send(ada, chat := conversation_of(ada, bob), *named, other)
    send(ada, chat, *named)  # as an edit does
    officer.search("Quokka")

    receipt = officer.carry_out("redact")

    assert (receipt.is_verified, stored_files()) == (True, [other["id"]])
    for reader in (api, Client(bob)):
        bodies = [body_of(reader.request("GET", file["url"])) for file in (*named, other)]
        assert bodies == ["Guests: Zoe ██████".encode(), b"[This file was removed.]", b"Menu"]
    message.refresh_from_db()
    assert (message.parts[1]["filename"], message.parts[1]["mediaType"]) == ("██████.png", "text/plain")
    assert "quokka" not in unpacked(export_of(ada)).lower()


@pytest.mark.parametrize("task", ["redact", "erase"])
def test_a_reply_that_recalled_only_the_answer_to_a_hit_is_listed_and_changed(officer, ada, task):
    asked = exchange(ada, chat := conversation_of(ada, title="Work"), "Who is Quokka?", "A customer")
    recalling = exchange(ada, conversation_of(ada), "Who owes us?", "Someone in debt").reply
    records.record(recalling, [Source("message", asked.reply.pk, chat)])
    officer.search("Quokka")

    assert not officer.carry_out("erase", asked.message).is_verified
    assert officer.carry_out(task, recalling).is_verified
    assert places_that_hold("debt") == set()


@pytest.mark.parametrize("task", ["redact", "erase", "delete"])
def test_a_sub_agent_and_its_callers_copy_of_its_findings_go_together(officer, ada, task):
    asked = exchange(ada, conversation_of(ada, title="Work"), "Look Quokka up", "Done")
    _delegate(asked.reply, "Find the debt", "A debt of 5")
    run = ToolRun.objects.get()
    pointer = {"type": "data-task", "id": "c", "data": dict.fromkeys(("message", "stream"), str(run.pk))}
    call = {"type": "dynamic-tool", "toolCallId": "c", "toolName": "task", "output": "A debt of 5"}
    Message.objects.filter(pk=asked.reply.pk).update(parts=[call, pointer])
    ToolRun.objects.update(result={"text": "A debt of 5"})
    officer.search("Quokka")

    if task == "delete":
        Client(ada).succeed("DELETE", f"/api/messages/{asked.reply.pk}/")
        request_scrub()
        finish_deleting()
    else:
        officer.carry_out(task, asked.reply)

    assert places_that_hold("debt") == set()
    left = [reply.parts[-1] for reply in Message.objects.filter(role="assistant")]
    assert left == ([pointer] if task == "redact" else [])


def test_an_erasure_takes_the_answer_and_the_title_and_makes_no_title_of_the_address(officer, ada):
    chat = conversation_of(ada)
    asked = exchange(ada, chat, "Who is Quokka?", "A customer in debt")
    ToolRun.objects.create(pk=uuid.uuid4(), reply=asked.reply, arguments={"q": "debt"}, epoch=1)
    exchange(ada, chat, "Elm St 5", "Noted")
    officer.search("Quokka")

    receipt = officer.carry_out("erase", asked.message)

    assert (texts(ada, chat), title_of(chat), places_that_hold("debt")) == (["Elm St 5", "Noted"], "", set())
    assert receipt.is_verified
    assert "Elm St 5" in officer.search("Quokka").text
    entry = AuditEntry.objects.get(action="erase_message")
    assert (entry.actor, entry.subject, entry.detail["message"]) == (officer.user, ada, str(asked.message.pk))
    assert re.findall("Message|Conversation", describe(entry)) == ["Conversation", "Message"]


def test_erasing_instructions_does_not_turn_recall_back_on(officer, ada):
    Preferences.objects.create(user=ada, instructions="Quokka is my client", recall=False)
    officer.search("Quokka")

    assert officer.carry_out("erase").is_verified
    assert Preferences.objects.values_list("instructions", "recall").get() == ("", False)


def test_the_receipt_waits_for_the_scrub_and_counts_what_was_written_meanwhile(officer, ada):
    say(ada, chat := conversation_of(ada, title="Work"), "Quokka")
    officer.search("Quokka")
    officer.tick()
    officer.confirm("erase")
    assert "no search has finished" in officer.get("receipt/").text
    exchange(ada, chat, "Quokka again", "Well", live=True)

    run_jobs(work_on_case)
    assert "still in the database" in officer.get("receipt/").text
    finish_deleting()

    receipt = officer.get("receipt/").context["receipt"]
    assert (receipt.is_verified, receipt.left[0]) == (False, "1 item holds one of the names.")
    assert "still being written" in receipt.left[-1]


@pytest.mark.parametrize("flag", ["legal_hold", "restricted"])
@pytest.mark.parametrize("task", ["redact", "erase"])
def test_a_hold_or_a_restriction_refuses_before_the_job_and_during_it(officer, ada, bob, task, flag):
    hers, his = (say(user, conversation_of(user, title="Work"), "Quokka") for user in (ada, bob))
    officer.search("Quokka")
    officer.tick()
    User.objects.filter(pk=bob.pk).update(**{flag: True})

    assert "keeps the words of bob" in officer.get(f"{task}/").text
    assert "Nothing was changed" in officer.confirm(task).text
    assert (officer.case.status, officer.finding(hers).ticked) == ("ready", True)

    User.objects.filter(pk=bob.pk).update(**{flag: False})
    officer.confirm(task)
    User.objects.filter(pk=bob.pk).update(**{flag: True})
    run_jobs(work_on_case)

    assert list(Message.objects.filter(text_key=" quokka")) == [his]
    assert "kept by a hold" in officer.get("receipt/").text
    assert AuditEntry.objects.filter(action="refuse_erasure").count() == 2


def test_a_hold_on_whoever_asked_for_the_answer_keeps_the_question_too(officer, ada, bob):
    question = say(ada, chat := conversation_of(ada, bob, title="Work"), "Quokka")
    say(bob, chat, "An answer", "assistant")
    User.objects.filter(pk=bob.pk).update(legal_hold=True)

    assert erase_in_a_case(question).erased == 0
    assert Message.objects.count() == 2


def test_a_second_click_or_an_old_tab_changes_nothing_more(officer, ada):
    named, other = (say(ada, chat, text) for chat in [conversation_of(ada)] for text in ("Quokka", "Keep"))
    officer.search("Quokka")
    officer.tick(named)
    seen = officer.case.version

    officer.post("erase/", version=seen)
    assert "Nothing more was started" in officer.post("erase/", version=seen).text
    run_jobs(work_on_case)
    officer.tick(other)

    assert "Nothing more was started" in officer.post("erase/", version=seen).text
    assert (officer.case.status, Message.objects.get()) == ("ready", other)


@pytest.mark.parametrize("interrupt", ["crash", "stop"])
def test_interrupted_work_keeps_its_ticks_and_does_nothing_twice(officer, ada, monkeypatch, interrupt):
    chat = conversation_of(ada, title="Work")
    for _ in range(2):
        say(ada, chat, "Quokka and more")
    officer.search("Quokka")
    officer.tick()
    officer.confirm("redact")

    def only_one(turns):
        yield next(turns)
        if interrupt == "crash":
            raise KeyboardInterrupt
        officer.post("stop/")
        yield from turns

    with monkeypatch.context() as patch, contextlib.suppress(KeyboardInterrupt):
        patch.setattr("plumbing.database.taking_turns", only_one)
        run_jobs(work_on_case)
    assert (officer.case.redacted, officer.case.findings.filter(ticked=True).count()) == (1, 1)
    Case.objects.update(lease_expires_at=None)
    officer.confirm("redact")
    run_jobs(work_on_case)

    assert (texts(ada, chat), officer.case.redacted) == (["██████ and more"] * 2, 2)


@pytest.mark.postgres
def test_the_author_and_the_conversation_are_locked_meanwhile(transactional_db, ada, bob):
    message = say(ada, conversation_of(ada))

    with locks_when(post_save, AuditEntry, ada, message.conversation, bob) as locks:
        erase_in_a_case(message)

    assert locks == [HELD, HELD, FREE]


def test_the_trail_says_whose_title_was_erased_after_the_message_that_it_came_from(officer, ada):
    exchange(ada, conversation_of(ada), "Quokka is in debt", "Noted")
    officer.search("Quokka")
    officer.case.findings.update(ticked=True)

    officer.carry_out("erase")

    assert AuditEntry.objects.get(action="erase_title").subject == ada
