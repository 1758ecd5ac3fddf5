import dataclasses
import random
import uuid
from decimal import Decimal

import pytest
from allauth.account.models import EmailAddress
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db.models import JSONField, Value

from accounts.models import Token, User
from assistant.models import Defaults, McpServer, ProviderFailure
from conversations.models import (
    Conversation,
    DiscardedFile,
    FileText,
    LinkPolicy,
    Message,
    Recognition,
    Removal,
)
from plumbing.privacy_registry import registry
from privacy.models import Erasure, ErasureJob, Export, Scrub
from streams.log.ending import Ending, end
from streams.models import FrameBatch, StreamSession
from tests.assistant.chat_models import add_model
from tests.harness.client import Client
from tests.privacy.move.moving import (
    AWKWARD,
    MOMENT,
    every_row,
    half_said,
    run,
)


@pytest.fixture(autouse=True)
def installation(transactional_db, settings, tmp_path):
    """Returns a function that leaves it behind for a new one, as `migrate` makes it."""

    def settle_in(home):
        home.mkdir()
        settings.JOURNAL = str(home / "journal")
        storage = settings.STORAGES["default"] | {"OPTIONS": {"location": home / "files"}}
        settings.STORAGES = settings.STORAGES | {"default": storage}

    def start_afresh():
        call_command("flush", interactive=False)
        settle_in(tmp_path / "new")

    settle_in(tmp_path / "old")
    return start_afresh


@pytest.fixture
def leave(installation, tmp_path):
    def leave():
        leave.rows = every_row()
        run("export_instance", "--output", path := tmp_path / "instance.zip")
        installation()
        return path

    return leave


@pytest.fixture
def lived_in(ada, bob):
    User.objects.filter(pk=bob.pk).update(legal_hold=True, restricted=True, last_login=MOMENT)
    reply = half_said(Client(ada))
    end(reply, Ending.canceled())
    FrameBatch.objects.filter(session=reply, first_seq=0).update(data=bytes(range(256)))
    Message.objects.filter(pk=reply).update(metadata=AWKWARD, created_at=MOMENT)
    StreamSession.objects.filter(pk=reply).update(error=Value(None, JSONField()), seconds_run=0.1 + 0.2)
    Token.objects.update(created_at=MOMENT)
    EmailAddress.objects.create(pk=700, user=ada, email=ada.email)
    scrub = Scrub.objects.create(finished_at=MOMENT)
    Erasure.objects.create(user_id=uuid.uuid4(), finished_at=MOMENT, counts={"messages": 3}, scrub=scrub)
    ErasureJob.objects.create(erasure=Erasure.objects.create(user_id=uuid.uuid4()))
    Removal.objects.create(conversation=Conversation.objects.create())
    ada.groups.create(name="Officers").permissions.add(Permission.objects.get(codename="erase_user"))
    LogEntry.objects.log_actions(ada.pk, [bob], 2)
    ProviderFailure.objects.create(provider="house", model="big", code="stalled")
    McpServer.objects.create(name="search", url="http://127.0.0.1:8080/mcp").groups.set(ada.groups.all())
    DiscardedFile.objects.create(name="attachments/gone")
    Recognition.objects.create(file_text=FileText.objects.create(user=ada), scans=2, awaited=False)
    LinkPolicy.objects.create(pk=1, allowed=False)
    model = add_model(groups=ada.groups.all(), input_price=Decimal("0.0375"), temperature=0.1)
    Defaults.objects.create(pk=1, default_model=model, monthly_budget=Decimal("999999.9999"))


@pytest.fixture
def moving_file(monkeypatch, ada):
    monkeypatch.setitem(registry, Export, dataclasses.replace(registry[Export], stays_behind=""))
    name = default_storage.save("exports/é 1.zip", ContentFile(random.Random(1).randbytes(300_000)))
    return Export.objects.create(user=ada, file=name, expires_at=MOMENT).file
