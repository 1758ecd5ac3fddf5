from urllib.parse import urlencode
from uuid import UUID

from asgiref.sync import async_to_sync
from django.core.files.storage import default_storage
from django.db import transaction

from conversations import access, tree
from conversations.attachments import actions, texts
from conversations.models import Attachment, FileText


def post(api, content, name="notes.txt"):
    return api.request("POST", f"/api/attachments/?{urlencode({'name': name})}", raw=content)


def upload(api, content=b"Hello", name="notes.txt"):
    response = post(api, content, name)
    assert response.status_code == 201, response.content
    return response.json()


@transaction.atomic
def send(user, conversation, *files):
    """A message that holds only these files, and gets no reply."""
    member = access.lock(user, conversation)
    claimed = actions.claim_attachments(user, [UUID(str(file["id"])) for file in files])
    message = tree.append(member, "user", None, parts=list(map(actions.part_of, claimed)))
    actions.attach(message, claimed)
    return message


@async_to_sync
async def body_of(response):
    return b"".join([chunk async for chunk in response])


def stored_files():
    return sorted(default_storage.listdir("attachments")[1]) if default_storage.exists("attachments") else []


def attachment_row(user, text="", name="notes.txt", **fields):
    """Without reading a file."""
    file_text = FileText.objects.create(user=user, **texts.fields_of(name, text))
    fields = {"media_type": "text/plain", "size": len(text)} | fields
    return Attachment.objects.create(user=user, name=name, file_text=file_text, **fields)
