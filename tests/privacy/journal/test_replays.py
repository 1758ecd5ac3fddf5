"""Each decision is made after a backup, and holds again once the restored database has caught up."""

import contextlib
import io
import re
import uuid
from datetime import date, timedelta
from types import SimpleNamespace

import pytest
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission
from django.core.files.storage import default_storage
from django.test import Client as Browser
from django.utils import timezone

from accounts import two_factor
from accounts.invitations.actions import invite
from accounts.models import BrowserSession, Invitation, Token, User
from accounts.tokens.actions import revoke_token
from assistant import catalog
from assistant.actions import activation, instructions
from assistant.models import ChatModel, Endpoint, McpServer, Preferences, SavedAssistant
from conversations import actions
from conversations.attachments import actions as attachments
from conversations.attachments.discarding import expire_unsent
from conversations.deleting import delete_message
from conversations.imports.queue import finish
from conversations.links.actions import create_link, revoke_link
from conversations.models import Attachment, Conversation, Import, Link, LinkPolicy, Member, Message
from conversations.retention import expire_conversations
from plumbing.errors import DomainError
from plumbing.journal.chain import Journal
from privacy import holds
from privacy.audit import COMMAND, Action
from privacy.content import permits
from privacy.erasure.account import erase_user
from privacy.journal.audit_check import check_trail
from privacy.journal.start import apply_journal
from privacy.models import AuditEntry, Erasure, ReadingPermit, SubjectRequest
from streams import actions as streams
from streams.models import StreamSession
from tests.assistant.chat_models import add_model
from tests.conftest import PASSWORD
from tests.conversations.attachments.uploading import upload
from tests.harness.client import Client
from tests.harness.packages import PACKAGES
from tests.harness.site import ROOT
from tests.privacy.cases.officer import erase_in_a_case


@pytest.fixture
def world(ada, bob, root):
    client = Client(ada)
    reply = Message.objects.get(pk=client.send("Walruses?")["id"])
    streams.fence(StreamSession.objects.all())
    chat = reply.conversation_id
    actions.share(ada, chat, "bob", "editor")
    (browser := Browser()).force_login(bob)
    (staff := Group.objects.create(name="Staff")).user_set.add(ada, bob)
    staff.permissions.add(erasing := Permission.objects.get(codename="erase_user"))
    bob.user_permissions.add(erasing)
    instructions.update_preferences(ada, instructions="Be brief.")
    Authenticator.objects.create(user=ada, type="recovery_codes", data={})
    SocialAccount.objects.create(user=bob, provider="idp", uid="1")
    Import.objects.create(user=ada, file="imports/hers", status="pending")
    Token.issue(bob, "Bob's")
    invite(root, "", 7)
    model = add_model(groups=[staff])
    Endpoint.objects.update(sealed_key="old")
    return SimpleNamespace(
        ada=ada,
        bob=bob,
        root=root,
        browser=browser,
        staff=staff,
        erasing=erasing,
        chat=chat,
        reply=reply,
        model=model,
        permit=ReadingPermit.objects.create(
            reader=root,
            case=SubjectRequest.objects.create(kind="access"),
            status="waiting",
            expires_at=timezone.now() + timedelta(1),
        ),
        link=create_link(ada, chat)[0].pk,
        file=uuid.UUID(upload(client, b"Notes")["id"]),
        assistant=instructions.create_assistant(ada, name="A", instructions="B", group="Staff").pk,
        server=McpServer.objects.create(name="crm", url="http://127.0.0.1:9/", without_approval="*"),
    )


def change(row, **values):
    """As the admin does."""
    for name, value in values.items():
        setattr(row, name, value)
    row.save()


def of(model, *fields):
    return lambda: set(model.objects.values_list(*fields or ["pk"]))


def remove_and_share_again(world):
    actions.remove_member(world.ada, world.chat, world.bob.pk)
    actions.share(world.ada, world.chat, "bob", "viewer")


def hand_over_and_leave(world):
    actions.hand_over(world.ada, world.chat, "bob")
    actions.remove_member(world.ada, world.chat, world.ada.pk)


def rename_and_leave(world):
    change(world.staff, name="Crew")
    world.bob.groups.remove(world.staff)


def leave_and_join_again(world):
    world.staff.user_set.clear()
    world.bob.groups.add(world.staff)


def deactivate_and_reactivate(world):
    activation.deactivate(world.bob)
    activation.reactivate(world.bob)


MEMBERS, GROUPED = of(Member, "user", "role"), of(User.groups.through, "user", "group")
CASES = {
    "conversation": (lambda w: actions.delete_conversation(w.ada, w.chat), of(Conversation)),
    "message": (lambda w: erase_in_a_case(w.reply.parent), of(Message, "pk", "parent")),
    "its title": (lambda w: erase_in_a_case(w.reply.parent), of(Conversation, "title")),
    "title": (lambda w: erase_in_a_case(Conversation(pk=w.chat)), of(Conversation, "title", "title_key")),
    "file": (lambda w: attachments.remove(w.ada, w.file), of(Attachment)),
    "import": (
        lambda w: finish(Import.objects.all()),
        lambda: Import.objects.filter(status="pending").count(),
    ),
    "link": (lambda w: revoke_link(w.ada, w.chat, w.link), of(Link)),
    "all links": (lambda w: change(LinkPolicy.load(), allowed=False), of(LinkPolicy, "allowed")),
    "member": (lambda w: actions.remove_member(w.ada, w.chat, w.bob.pk), MEMBERS),
    "role": (lambda w: actions.share(w.ada, w.chat, "bob", "viewer"), MEMBERS),
    "member returns": (remove_and_share_again, MEMBERS),
    "owner leaves": (hand_over_and_leave, MEMBERS),
    "token": (lambda w: revoke_token(w.bob, w.bob.tokens.get().pk), of(Token)),
    "sign-out": (lambda w: w.browser.post("/accounts/logout/"), of(BrowserSession, "user")),
    "invitation": (lambda w: Invitation.objects.get().delete(), of(Invitation)),
    "deactivation": (lambda w: activation.deactivate(w.bob), of(User, "pk", "is_active", "access_ended_at")),
    "reactivation": (deactivate_and_reactivate, of(User, "pk", "is_active", "tokens")),
    "demotion": (lambda w: change(w.root, is_superuser=False), of(User, "pk", "is_superuser")),
    "address": (lambda w: change(w.bob, email=""), of(User, "email")),
    "identity": (lambda w: SocialAccount.objects.filter(user=w.bob).delete(), of(SocialAccount)),
    "codes": (lambda w: two_factor.turn_off(w.ada), of(Authenticator)),
    "group": (lambda w: w.staff.delete(), of(Group)),
    "membership": (lambda w: w.bob.groups.set([]), GROUPED),
    "membership of a renamed group": (rename_and_leave, GROUPED),
    "membership returns": (leave_and_join_again, GROUPED),
    "permission": (lambda w: w.bob.user_permissions.clear(), of(User.user_permissions.through)),
    "group's permission": (lambda w: w.staff.permissions.remove(w.erasing), of(Group.permissions.through)),
    "hold": (lambda w: holds.set_legal_hold(w.ada.pk, COMMAND, on=True), of(User, "pk", "legal_hold")),
    "restriction": (lambda w: holds.set_restriction(w.ada.pk, COMMAND, on=True), of(User, "restricted")),
    "erasure": (lambda w: erase_user(w.ada.pk, COMMAND), of(User, "pk", "memberships__role", "messages")),
    "audit entry": (lambda w: COMMAND.record(Action.READ, w.ada.pk, hits=2), of(AuditEntry, "at", "subject")),
    "permit": (lambda w: permits.decide(w.bob, w.permit.pk, consents=False), of(ReadingPermit, "status")),
    "request": (
        lambda w: change(w.permit.case, answered_on=date(2030, 1, 1)),
        of(SubjectRequest, "answered_on"),
    ),
    "deleted by its author": (lambda w: delete_message(w.ada, w.reply.parent_id), of(Message)),
    "assistant": (lambda w: instructions.delete_assistant(w.ada, w.assistant), of(SavedAssistant)),
    "assistant's group": (
        lambda w: instructions.update_assistant(w.ada, w.assistant, group=None),
        of(SavedAssistant, "group"),
    ),
    "instructions": (
        lambda w: instructions.update_preferences(w.ada, instructions=""),
        of(Preferences, "instructions"),
    ),
    "recall": (lambda w: instructions.update_preferences(w.bob, recall=False), of(Preferences, "recall")),
    "provider": (lambda w: Endpoint.objects.all().delete(), of(ChatModel)),
    "model": (lambda w: change(w.model, enabled=False), of(ChatModel, "enabled")),
    "model's group": (lambda w: w.model.groups.set([]), of(ChatModel.groups.through)),
    "settings' model": (
        lambda w: change(catalog.configured(), for_everyone=False),
        of(ChatModel, "pk", "for_everyone"),
    ),
    "approval": (lambda w: change(w.server, without_approval=""), of(McpServer, "without_approval")),
}


@pytest.mark.parametrize(("decide", "state"), CASES.values(), ids=CASES)
def test_a_restore_does_not_undo(decide, state, world, dump):
    dump.take()
    decide(world)
    decided, entries = state(), Journal.configured().last_number()
    dump.restore()
    assert state() != decided

    apply_journal()

    assert state() == decided
    assert (apply_journal(), Journal.configured().last_number()) == (0, entries)
    assert list(check_trail().problems()) == []


@pytest.mark.parametrize("cases", [list(CASES)[1::2], list(CASES)[2::2]])
def test_a_database_that_never_had_the_rows_takes_the_decisions_all_the_same(cases, dump, request):
    dump.take()
    world = request.getfixturevalue("world")
    for name in cases:
        with contextlib.suppress(DomainError, ValueError):  # an earlier decision may rule it out
            CASES[name][0](world)
    dump.restore()

    assert apply_journal() > len(cases) / 2
    assert (User.objects.count(), list(check_trail().problems())) == (0, [])


def test_a_credential_that_changed_is_disabled(world, dump):
    dump.take()
    world.bob.set_password("a new one")
    change(world.bob, email="new@example.org")
    change(Endpoint.objects.get(), api_key="new")
    Authenticator.objects.create(user=world.bob, type="totp", data={"secret": "sealed"})
    change(Authenticator.objects.get(user=world.ada), data={"used_mask": 1})
    dump.restore()

    apply_journal()

    bob = User.objects.get(username="bob")
    assert (bob.has_usable_password(), bob.email, bob.tokens.count()) == (False, "", 0)
    assert (BrowserSession.objects.count(), Endpoint.objects.get().api_key) == (0, "")
    assert (two_factor.locked_out(), two_factor.is_on(world.ada)) == (["bob"], False)
    assert User.objects.get(username="ada").check_password(PASSWORD)


def test_what_a_hold_in_the_backup_would_have_kept_goes_all_the_same(world, dump):
    holds.set_legal_hold(world.ada.pk, COMMAND, on=True)
    stored = Attachment.objects.get().file.name
    dump.take()
    User.objects.update(legal_hold=False)
    actions.delete_conversation(world.ada, world.chat)
    erase_user(world.ada.pk, COMMAND)
    dump.restore()
    default_storage.save(stored, io.BytesIO(b"Notes"))

    apply_journal()

    assert (Message.objects.count(), default_storage.exists(stored)) == (0, False)
    assert not User.objects.filter(pk=Erasure.objects.get().pk).exists()
    assert AuditEntry.objects.filter(action="erase").count() == 1


def test_a_group_that_got_anothers_number_gains_no_members(ada, dump):
    admins = Group.objects.create(name="Admins")
    dump.take()
    Group.objects.update(name="Interns")  # as when a restore has freed the number
    ada.groups.add(admins.pk)
    dump.restore()

    apply_journal()

    assert ada.groups.count() == 0


def test_a_group_is_not_taken_for_one_that_got_its_name(ada, dump):
    first = Group.objects.create(name="Admins")
    dump.take()
    change(first, name="Owners")
    ada.groups.add(second := Group.objects.create(name="Admins"))
    second.delete()
    dump.restore()

    apply_journal()

    assert (Group.objects.get(), ada.groups.count()) == (first, 0)


def test_what_befalls_a_group_after_one_restore_spares_the_groups_of_a_newer_backup(ada, dump):
    Group.objects.create(name="Staff")
    dump.take("older")
    ada.groups.add(Group.objects.create(name="Sales"))
    dump.take("newer")
    dump.restore("older")
    apply_journal()
    ada.groups.add(trial := Group.objects.create(name="Trial"))
    ada.groups.remove(trial)
    trial.delete()
    dump.restore("newer")

    apply_journal()

    assert [group.name for group in ada.groups.all()] == ["Sales"]


def test_a_case_erases_a_numbered_row_again_but_not_another_with_its_number(root, dump):
    def log(text):
        return LogEntry.objects.create(user=root, object_repr=text, action_flag=1)

    named = log("Walrus")
    dump.take("older")
    other = log("Another")
    dump.take("newer")
    dump.restore("older")
    later = log("Walrus again")
    assert later.pk == other.pk
    erase_in_a_case(named)
    erase_in_a_case(later)
    dump.restore("newer")

    apply_journal()

    assert sorted(entry.object_repr for entry in LogEntry.objects.all()) == ["", "Another"]


def test_a_file_that_was_sent_after_the_backup_goes_with_its_conversation(ada, dump):
    file = upload(client := Client(ada))
    dump.take()
    client.send(attachments=[file["id"]])
    actions.delete_conversation(ada, Conversation.objects.get().pk)
    dump.restore()

    apply_journal()

    assert client.request("GET", file["url"]).status_code == 404
    assert not Attachment.objects.exists()


def test_what_expired_in_an_older_backup_stays_in_a_newer_one_that_has_it_in_use(ada, dump, settings):
    settings.RETENTION_DAYS, long_ago = 30, timezone.now() - timedelta(days=40)
    client = Client(ada)
    client.conversation()
    question = Message.objects.get(pk=client.send(attachments=[upload(client)["id"]])["id"]).parent
    for model in (Conversation, Attachment):
        model.objects.update(created_at=long_ago)
    dump.take()
    Message.objects.update(created_at=long_ago)  # as in the older backup
    Attachment.objects.update(message=None)
    expire_unsent()
    expire_conversations()
    assert not Conversation.objects.exists()
    dump.restore()

    apply_journal()

    assert (Conversation.objects.get(), Attachment.objects.get().message) == (question.conversation, question)


def test_replies_that_were_under_way_in_a_restored_database_end(ada, dump):
    reply = Client(ada).send()
    dump.take()
    COMMAND.record(Action.SEARCH)
    apply_journal()
    assert Client(ada).message(reply)["status"] == "queued"
    dump.restore()

    apply_journal()

    assert Client(ada).message(reply)["error"]["code"] == "restored"


def test_every_kind_of_decision_is_known_to_a_process_that_has_just_started(site):
    source = "".join(path.read_text() for app in PACKAGES for path in (ROOT / app).rglob("*.py"))
    listing = "from plumbing.journal.sync import replays; print(*replays)"

    known = site.run("shell", "-v0", "-c", listing).stdout.split()

    assert sorted(known) == sorted(re.findall(r'\bdecision\("(\w+)"', source))
