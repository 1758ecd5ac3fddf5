"""Real things for an address to name, and for each route a request that works."""

import contextlib
import re
import threading
from datetime import timedelta
from functools import cached_property
from uuid import uuid4

from django.core.files.base import ContentFile
from django.utils import timezone

from accounts.models import Token
from accounts.tokens.actions import make_token
from assistant.models import SavedAssistant
from conversations.models import Import, Link, Summary
from privacy.export import inventory
from privacy.models import Export
from tests.conversations.attachments import samples
from tests.conversations.attachments.uploading import send, upload
from tests.harness.client import Client

CAREFUL = "Use the careful tool."
PEOPLE = ("owner", "editor", "viewer", "guest")

QUERIES = {
    "listConversations": {"q": "Hello"},
    "searchMessages": {"q": "Hello"},
    "uploadAttachment": {"name": "notes.txt"},
    "downloadConversation": {"format": "json"},
}
BODIES = {
    "createConversation": lambda world: {"title": "Plans"},
    "updateConversation": lambda world: {"title": "Plans", "current": world.message},
    "addMember": lambda world: {"username": "guest", "role": "editor"},
    "handOver": lambda world: {"username": "guest"},
    "createLink": lambda world: {"message": world.message},
    "sendMessage": lambda world: {"text": "More", "parent": world.message, "model": world.model},
    "regenerateReply": lambda world: {"model": world.model},
    "answerApproval": lambda world: {"id": world.client.waiting(world.waiting)[0], "approved": False},
    "uploadAttachment": lambda world: b"Some notes.",
    "changeAttachmentEncoding": lambda world: {"encoding": "cp1252"},
    "createAssistant": lambda world: {"name": uuid4().hex, "instructions": "Be brief.", "model": world.model},
    "updateAssistant": lambda world: {"instructions": "Be kind.", "model": world.model},
    "updatePreferences": lambda world: {"instructions": "Be kind."},
    "createToken": lambda world: {"name": "A script"},
    "startImport": lambda world: b"[]",
    "chat": lambda world: {"id": world.chat, "messages": [_said("Hello")], "model": world.model},
}
USES_UP = {
    **dict.fromkeys(
        ["deleteConversation", "handOver", "removeMember"], "conversation message link attachment image"
    ),
    "deleteMessage": "message link",
    "revokeLink": "link",
    "deleteAssistant": "assistant",
    "revokeToken": "token",
}
FILLS_A_QUOTA = {"createLink": Link, "createAssistant": SavedAssistant, "createToken": Token}


def _said(text):
    return {"id": uuid4().hex, "role": "user", "parts": [{"type": "text", "text": text}]}


def answer_every_call(provider):
    """Returns what ends it."""

    def answer():
        for call in iter(provider.unseen.get, None):
            if "messages" not in (call.body or ()):  # one of the admin's tests of a connection
                call.refuse(404)
            elif call.messages[-1][0] == "user" and call.messages[-1][1].endswith(CAREFUL):
                call.call_tools(("careful", {"path": "", "line": "It is never allowed."}))
            else:
                call.answer("Hello to you.")

    threading.Thread(target=answer, daemon=True).start()
    return lambda: provider.unseen.put(None)


class World:
    """The owner's things, named as in the addresses. Each is made when it is first asked for."""

    def __init__(self, people, server=None):
        self.people = people
        self.client = Client(people["owner"], server)
        self.user = str(people["guest"].pk)
        self.chat = uuid4().hex
        self.source = str(uuid4())

    def names(self, operation, parameters):
        if operation == "answerApproval":
            return {"message": self.waiting["id"]}
        if operation == "deleteAttachment":
            return {"attachment": self.upload()}
        if operation == "downloadAttachmentPicture":
            return {"attachment": self.image, "number": 0}
        if "conversation" in parameters or operation == "searchMessages":
            assert self.message
        return {name: getattr(self, name) for name in parameters}

    def body(self, operation):
        return BODIES[operation](self) if operation in BODIES else None

    def upload(self):
        return self.client.request("POST", "/api/attachments/?name=a.txt", raw=b"Notes.").json()["id"]

    def url_of(self, page):
        names = {name: getattr(self, name) for name in re.findall("{(.+?)}", page) if name != "key"}
        if page.startswith("/shared/"):
            names["token"] = self._link_token()
        return page.format(key="made-up", **names)

    def _link_token(self):
        path = f"/api/conversations/{self.conversation}/links/"
        return self.client.succeed("POST", path, {"message": self.message})["url"].split("/")[-2]

    @contextlib.contextmanager
    def lent_to(self, method, operation):
        """Afterwards it is fit for the next operation. Little is made anew, since a reply takes long."""
        began = timezone.now()
        try:
            yield
        finally:
            if model := FILLS_A_QUOTA.get(operation):
                model.objects.filter(created_at__gte=began).delete()
            if method.upper() != "GET":
                self._tidy()
            for name in USES_UP.get(operation, "").split():
                vars(self).pop(name, None)

    def _tidy(self):
        for reply in self.client.listing("/api/streams/"):
            self.client.request("POST", f"/api/messages/{reply['id']}/stop/")
        Import.objects.exclude(status="complete").delete()
        vars(self).pop("waiting", None)

    @cached_property
    def model(self):
        return self.client.listing("/api/models/")[0]["id"]

    @cached_property
    def conversation(self):
        conversation = self.client.conversation()
        for name, role in {"editor": "editor", "viewer": "viewer", "guest": "viewer"}.items():
            self.client.share(conversation, self.people[name], role)
        return conversation

    @cached_property
    def message(self):
        reply = self.client.ended(self.client.send("Hello?", self.conversation))
        covers = {"last_id": reply["parent"], "steps": 0, "authors": [], "text": "A greeting."}
        Summary.objects.create(conversation_id=self.conversation, reply_id=reply["id"], **covers)
        return reply["id"]

    @cached_property
    def waiting(self):
        return self.client.send(CAREFUL, self.conversation)

    @cached_property
    def link(self):
        return self.client.succeed("POST", f"/api/conversations/{self.conversation}/links/")["id"]

    @cached_property
    def attachment(self):
        self.client.ended(
            self.client.send("Read it.", self.conversation, attachments=[file := self.upload()])
        )
        return file

    @cached_property
    def image(self):
        file = upload(self.client, samples.image("PNG"), "a.png")
        send(self.client.user, self.conversation, file)
        return file["id"]

    @cached_property
    def assistant(self):
        return self.client.succeed("POST", "/api/assistants/", self.body("createAssistant"))["id"]

    @cached_property
    def token(self):
        return str(make_token(self.client.user, "Another", days=1)[0].pk)

    @cached_property
    def job(self):
        summary = {"skipped": {"empty": 1}, "skipped_names": [{"name": "Nothing", "reason": "empty"}]}
        return str(Import.objects.create(user=self.client.user, status="complete", summary=summary).pk)

    @cached_property
    def export(self):
        export = Export(
            user=self.client.user,
            channel="settings",
            status="ready",
            inventory=inventory.take(self.client.user.pk),
            expires_at=timezone.now() + timedelta(1),
        )
        export.file.save(f"exports/{export.pk}.zip", ContentFile(b"An archive."))
        return str(export.pk)
