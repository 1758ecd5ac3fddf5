"""Puts something of one user's in every personal model, and looks for it everywhere afterwards."""

import io
import subprocess
import uuid
import zipfile
from pathlib import Path

from allauth.account.models import EmailAddress, EmailConfirmation
from django.conf import settings
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Group, Permission
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.test import Client as Browser
from django.utils import timezone

from accounts.models import SignIn, Token, User
from assistant import catalog
from assistant.actions.replies import send_message
from assistant.history.prompt_builder import PromptBuilder
from assistant.metering import usage
from assistant.models import Budget, Preferences, Reservation, SavedAssistant, ToolRun
from conversations import access, tree
from conversations.actions import create_conversation, share
from conversations.models import Import, Link, Summary
from conversations.sources import records
from conversations.sources.references import Source
from privacy.audit import Action, Actor
from privacy.export.archive import write_export
from privacy.export.queue import request_export
from privacy.models import Case, Channel, Finding, ReadingPermit, SubjectRequest
from providers.prompt import Request
from streams.actions import open_child
from streams.batch import encode, pack
from streams.log import housekeeping
from streams.log.ending import Ending, end
from streams.models import FrameBatch
from streams.worker import leases
from streams.worker.commit import Append, commit
from tests.conversations.attachments.uploading import attachment_row
from tests.privacy.account_rows import fill_ways_in
from tests.privacy.exporting import build_exports


def exchange(user, conversation, question, answer, *, live=False, **options):
    """Does what a worker would. Returns the Sent, whose reply is left in flight if `live`."""
    with transaction.atomic():  # or a real worker may be quicker
        sent = send_message(user, conversation, question, **options)
        (claim,) = leases.claim_sessions(1, only=sent.reply.pk)
    model = catalog.find(sent.reply.model, sent.reply.author_id)
    history = PromptBuilder(sent.reply, model).fit(10**6)
    request = Request(history.messages)
    usage.open_call(uuid.uuid4(), user.pk, model, request, history.authors, reply_id=claim.stream)
    _say(claim, answer)
    if not live:
        end(claim.stream, Ending.complete({"finishReason": "stop"}))
    return sent


def say(user, conversation, text="Words", role="user"):
    """Puts one message at the end of the user's branch, and asks for no reply."""
    member = access.membership(user, conversation)
    message = tree.append(member, role, member.current_id, parts=[{"type": "text", "text": text}])
    tree.move_on(member, member.current_id, message)
    return message


def conversation_of(owner, *editors, **options):
    conversation = create_conversation(owner, **options)[0].conversation_id
    for editor in editors:
        share(owner, conversation, editor.username, "editor")
    return conversation


def fill_every_model(user, marker):
    """Returns the texts that it stored, each of which begins with the marker. Needs `transactional_db`."""
    stored = []

    def mark(place):
        stored.append(f"{marker}{place}")
        return stored[-1]

    colleague, _ = User.objects.get_or_create(username="colleague")
    _fill_account(user, colleague, mark)
    _fill_conversations(user, colleague, mark)
    skipped = [{"name": mark("skipped"), "reason": "damaged"}]
    files = [{"name": mark("lost"), "title": mark("holder"), "problem": "missing"}]
    summary = {"name": mark("export"), "skipped_names": skipped, "file_names": files}
    Import.objects.create(user=user, status="complete", file="imports/read", summary=summary)
    Budget.objects.create(user=user, monthly=10)
    Preferences.objects.create(user=user, instructions=mark("instructions"))
    SavedAssistant.objects.create(owner=user, name=mark("assistant"), instructions=mark("role"))
    Reservation.objects.create(user=user, reply=user.messages.latest("created_at").pk, amount=1)
    request = SubjectRequest.objects.create(user=user, kind="objection", notes=mark("notes"))
    case = Case.objects.create(request=request, names=user.first_name, officer=colleague)
    Finding.objects.create(case=case, kind="privacy.subjectrequest", row=request.pk, reason="named")
    Case.objects.get_or_create(request=SubjectRequest.objects.create(kind="access"), officer=user)
    ReadingPermit.objects.create(
        reader=user, reason=mark("reason"), status="granted", expires_at=timezone.now()
    )
    Actor(Channel.ADMIN, colleague).record(Action.READ, user.pk)
    Actor(Channel.ADMIN, user).record(Action.READ, colleague.pk)
    request_export(user.pk, Actor(Channel.SETTINGS, user))
    build_exports()
    return stored


def _fill_account(user, colleague, mark):
    user.username, user.first_name, user.last_name = mark("name"), mark("first"), mark("last")
    user.email = mark("mail@example.org")
    user.save()
    user.groups.add(Group.objects.get_or_create(name="Everyone")[0])
    user.user_permissions.add(Permission.objects.get(codename="view_group"))
    EmailConfirmation.create(EmailAddress.objects.create(user=user, email=mark("other@example.org")))
    SignIn.objects.create(user=user, address="192.0.2.1", browser=mark("browser"))
    Browser().force_login(user)
    Token.issue(user, mark("token"))
    fill_ways_in(user, colleague, mark)
    for actor, changed in ((colleague, user), (user, colleague)):
        LogEntry.objects.log_actions(actor.pk, [changed], CHANGE, "Changed the name.")


def _fill_conversations(user, colleague, mark):
    own = conversation_of(user, title=mark("title"))
    first = exchange(user, own, mark("question"), mark("answer"), client_id=mark("clientid"))
    _attach(first.message, mark("filename"), mark("filetext"))
    _delegate(first.reply, mark("brief"), mark("finding"))
    summary = {"last": first.message, "steps": 1, "authors": [str(user.pk)], "text": mark("summary")}
    Summary.objects.create(conversation_id=own, reply=first.reply, **summary)
    records.record(first.reply, [Source("instructions", user.pk)])
    Link.objects.create(conversation_id=own, creator=user, message=first.reply, digest=uuid.uuid4().hex)
    exchange(user, own, mark("branch"), mark("branchanswer"), parent=None)
    hosted, visited = conversation_of(user, colleague), conversation_of(colleague, user)
    exchange(user, hosted, mark("host"), mark("hostanswer"))
    exchange(colleague, hosted, "colleagueguest", "colleagueguestanswer")
    exchange(colleague, visited, "colleaguehost", "colleaguehostanswer")
    exchange(user, visited, mark("guest"), mark("guestanswer"))
    housekeeping.compact_logs()
    exchange(colleague, visited, "colleaguelast", "colleaguelastanswer")
    exchange(user, conversation_of(user, temporary=True), mark("temporary"), mark("inflight"), live=True)


def _delegate(reply, brief, finding):
    run = ToolRun.objects.create(
        pk=uuid.uuid4(), reply=reply, tool="task", arguments={"prompt": brief}, epoch=1
    )
    tree.append_task(reply, run.pk)
    open_child(run.pk, reply.author_id, parent=reply.pk)
    _say(leases.claim_sessions(1, only=run.pk)[0], finding)
    end(run.pk, Ending.canceled())


def _say(claim, text):
    frames = [{"type": "text-start", "id": "t"}, {"type": "text-delta", "id": "t", "delta": text}]
    commit([Append(claim.stream, claim.epoch, *pack(0, map(encode, frames)))])


def _attach(message, name, text):
    attachment_row(message.author, text, name, message=message, file=ContentFile(text, name))


def export_of(user):
    write_export(user.pk, output := io.BytesIO())
    return zipfile.ZipFile(output)


def unpacked(archive):
    return b"\n".join(map(archive.read, archive.namelist())).decode()


def places_that_hold(text):
    """Every table, with frames unpacked, and every file, with archives unpacked."""
    contents = {"frames": b"".join(row.unpack().lines for row in FrameBatch.objects.all())}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            contents[table] = repr(cursor.fetchall()).encode()
    # By another process, since closing SQLite's file here would drop this one's locks on it.
    search = subprocess.run(["grep", "-rliF", text, settings.HOME], capture_output=True, text=True)
    for path in settings.HOME.rglob("*.zip"):
        contents[path.name] = unpacked(zipfile.ZipFile(path)).encode()
    in_files = {Path(line).name for line in search.stdout.splitlines()}
    return in_files | {
        place for place, content in contents.items() if text.lower().encode() in content.lower()
    }
