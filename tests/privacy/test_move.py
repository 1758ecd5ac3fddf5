import dataclasses
import hashlib
import io
import json
import random
import tracemalloc
import uuid
import zipfile
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from allauth.account.models import EmailAddress
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import JSONField, Value

from accounts.management.base import is_migrated
from accounts.models import BrowserSession, Installation, Token, User
from assistant.models import Defaults, McpServer, Usage
from conversations.models import Conversation, DiscardedFile, LinkPolicy, Message
from privacy.erasure import ledger
from privacy.models import AuditEntry, Erasure, Export
from privacy.move import archive as archive_module
from privacy.move.departure import export_instance
from privacy.registry import registry
from streams import log
from streams.actions import fence
from streams.batch import encode, pack
from streams.ending import Ending, end
from streams.errors import Gone
from streams.models import FrameBatch, StreamSession
from tests.assistant.offers import add_model
from tests.harness.client import Client, text_of
from tests.harness.site import Site
from tests.harness.waiting import PATIENCE
from tests.privacy.everything import fill_every_model
from tests.streams.engine import Engine
from tests.streams.locks import elsewhere

MOMENT = datetime(2024, 2, 29, 23, 59, 59, 123456, UTC)
AWKWARD = {"text": 'a\nb\u2028"\\ 🦓', "numbers": [2**70, 0.1, -1], "": {"nothing": None, "true": True}}
HALF_SAID = [
    {"type": "start"},
    {"type": "text-start", "id": "t"},
    {"type": "text-delta", "id": "t", "delta": "half said"},
]
USERS, MESSAGES = "tables/accounts.user.jsonl", "tables/conversations.message.jsonl"


@pytest.fixture(autouse=True)
def installation(transactional_db, settings, tmp_path):
    """Returns a function that leaves it behind for a new one, as `migrate` makes it."""

    def settle_in(home):
        home.mkdir()
        settings.ERASURE_LEDGER = home / "ledger.txt"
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
        run("export_instance", "--output", path := tmp_path / "instance.zip")
        AuditEntry.objects.filter(action="export_instance").delete()
        leave.rows = every_row()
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
    Erasure.objects.create(user_id=uuid.uuid4(), finished_at=MOMENT, counts={"messages": 3})
    ada.groups.create(name="Officers").permissions.add(Permission.objects.get(codename="erase_user"))
    LogEntry.objects.log_actions(ada.pk, [bob], 2)
    McpServer.objects.create(name="search", url="http://127.0.0.1:8080/mcp").groups.set(ada.groups.all())
    DiscardedFile.objects.create(name="attachments/gone")
    LinkPolicy.objects.create(pk=1, allowed=False)
    model = add_model(groups=ada.groups.all(), input_price=Decimal("0.0375"), temperature=0.1)
    Defaults.objects.create(pk=1, default_model=model, monthly_budget=Decimal("999999.9999"))


@pytest.fixture
def moving_file(monkeypatch, ada):
    monkeypatch.setitem(registry, Export, dataclasses.replace(registry[Export], stays_behind=""))
    name = default_storage.save("exports/é 1.zip", ContentFile(random.Random(1).randbytes(300_000)))
    return Export.objects.create(user=ada, file=name, expires_at=MOMENT).file


def run(*arguments):
    call_command(*arguments, stdout=(output := io.StringIO()))
    return output.getvalue()


def half_said(client):
    reply = uuid.UUID(client.send()["id"])
    StreamSession.objects.filter(pk=reply).update(
        status="streaming", started_at=MOMENT, lease_expires_at=MOMENT
    )
    FrameBatch.objects.bulk_create(FrameBatch.holding(reply, b) for b in pack(0, map(encode, HALF_SAID)))
    return reply


def every_row():
    """With natural keys in place of the ids that each installation gives for itself."""
    kinds = (Permission.objects.select_related(), ContentType.objects.all())
    natural = {rows.model: {row.pk: row.natural_key() for row in rows} for rows in kinds}
    return {model: rows_of(rule, natural) for model, rule in registry.items() if not rule.stays_behind}


def rows_of(rule, natural):
    if rule.model in natural:
        return set(natural[rule.model].values())
    fields = [field for field in rule.model._meta.concrete_fields if field.name not in rule.fields_behind]
    rows = rule.model._base_manager.order_by("pk").values_list(*(field.attname for field in fields))
    return [
        [
            natural.get(field.related_model, {}).get(value, value) if field.is_relation else value
            for field, value in zip(fields, row, strict=True)
        ]
        for row in rows
    ]


def rezip(path, change):
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in change(entries).items():
            archive.writestr(name, data)


def forge(path, *, entry=None, replacing=None, **changes):
    """Changes an archive and keeps its checksums right. Each other change is a function of the old value."""

    def change(entries):
        manifest = json.loads(entries["manifest.json"])
        if entry:
            assert replacing[0] in entries[entry]
            entries[entry] = entries[entry].replace(*replacing)
            manifest["checksums"][entry] = hashlib.sha256(entries[entry]).hexdigest()
        manifest |= {key: change(manifest[key]) for key, change in changes.items()}
        return entries | {"manifest.json": json.dumps(manifest)}

    rezip(path, change)


def refusal(path):
    """The sentence with which an import fails. It must have changed nothing."""
    Installation.load()
    before = every_row()
    with pytest.raises(CommandError) as raised:
        run("import_instance", path)
    assert every_row() == before
    assert "\n" not in str(raised.value)
    return str(raised.value)


@pytest.fixture
def every_model(make_user):
    fill_every_model(make_user("zoe"), "zebra")
    fence(StreamSession.objects.all())


def test_every_value_is_equal_afterwards(every_model, lived_in, leave):
    run("import_instance", leave())

    assert all(leave.rows.values())
    assert every_row() == leave.rows
    assert StreamSession.objects.filter(error__isnull=False).count() == 1  # JSON's null is not SQL's


@pytest.mark.postgres
def test_every_value_is_equal_after_a_move_to_sqlite_and_back(every_model, lived_in, leave, tmp_path):
    with Site(tmp_path, {"STEADYCHAT_HOME": str(tmp_path / "sqlite")}) as sqlite:
        for command in (
            ["migrate"],
            ["import_instance", leave()],
            ["export_instance", "--output", "back.zip"],
        ):
            assert (result := sqlite.run(*command)).returncode == 0, result.stderr

    run("import_instance", tmp_path / "back.zip")

    assert every_row() == leave.rows


def test_new_rows_get_ids_after_those_that_moved(lived_in, leave):
    run("import_instance", leave())

    assert EmailAddress.objects.create(user=User.objects.first(), email="new@example.org").pk > 700


def test_permissions_are_found_by_name_and_stale_ones_are_kept(ada, leave):
    (permission := Permission.objects.get(codename="erase_user")).delete()
    permission.pk = 9000
    permission.save()
    removed = ContentType.objects.create(pk=9000, app_label="removed", model="thing")
    ada.user_permissions.add(permission, removed.permission_set.create(codename="use_thing"))

    run("import_instance", leave())

    assert User.objects.get().get_all_permissions() == {"privacy.erase_user", "removed.use_thing"}
    assert Permission.objects.get(codename="erase_user").pk != 9000


def test_an_unfinished_reply_arrives_failed_with_its_text_and_its_usage(ada, leave):
    client = Client(ada)
    live, queued = half_said(client), client.send()
    Usage.objects.create(user=ada, reply_id=live, input_tokens=5)

    said = run("import_instance", leave())

    message = client.message({"id": live})
    assert (message["status"], message["error"]["code"]) == ("failed", "moved")
    assert message["parts"] == [{"type": "text", "text": "half said", "state": "done"}]
    assert message["metadata"]["usage"] == {"inputTokens": 5, "outputTokens": 3, "estimated": True}
    assert Usage.objects.get().output_tokens == 3
    assert client.message(queued)["status"] == "failed"
    assert not StreamSession.objects.exclude(lease_expires_at=None).exists()
    assert "with their text so far: 2." in said


def test_every_cursor_of_an_unfinished_reply_is_told_that_its_frames_are_gone(ada, leave):
    live = half_said(Client(ada))

    run("import_instance", leave())

    assert not FrameBatch.objects.exists()
    for cursor in [*range(20), 250_000]:
        with pytest.raises(Gone):
            log.states([live])[live].check(cursor)


def test_an_export_is_of_one_moment_and_holds_no_writer_up(ada, provider, settings, installation, tmp_path):
    settings.PROVIDER_ACCESS = {"openai": {"base_url": provider.url}}
    client = Client(ada)
    reply = client.send()

    def go_on_chatting():
        call.say(" and the rest")
        call.finish()
        client.ended(reply)
        client.conversation()

    with Engine(), (path := tmp_path / "instance.zip").open("wb") as output:
        (call := provider.next_call()).say("half")
        client.until_text(reply, "half")
        export_instance(output, lambda done, _: done == 1 and elsewhere(go_on_chatting).result(PATIENCE))
    assert Conversation.objects.count() == 2
    installation()
    run("import_instance", path)

    message = Client(ada).message(reply)
    assert (message["status"], text_of(message), Conversation.objects.count()) == ("failed", "half", 1)


def test_what_depends_on_the_secret_key_stays_behind(ada, client, leave, settings):
    client.force_login(ada)
    by_token = Client(ada)
    path, settings.SECRET_KEY = leave(), "another key"

    said = run("import_instance", path)

    assert "sign in again" in said
    assert not BrowserSession.objects.exists()
    assert by_token.listing("/api/conversations/") == []
    assert run("add_token", "ada")  # which checks the key's fingerprint


def test_the_ledger_file_moves_and_joins_the_new_one(ada, leave, settings):
    ledger.write(long_gone := uuid.uuid4())
    path = leave()
    ledger.write(ada.pk)

    said = run("import_instance", path)

    assert ledger.read(settings.ERASURE_LEDGER) == {long_gone, ada.pk}
    assert "Run `repeat_erasures`" in said


def test_the_export_is_audited(tmp_path):
    run("export_instance", "--output", tmp_path / "instance.zip")

    assert list(AuditEntry.objects.values_list("action", "door")) == [("export_instance", "command")]


def test_memory_does_not_grow_with_the_rows(ada, installation, tmp_path):
    conversation, parts = Conversation.objects.create(), [{"type": "text", "text": "x" * 20_000}]
    Message.objects.bulk_create(
        (Message(conversation=conversation, author=ada, position=n, parts=parts) for n in range(2000)), 100
    )

    def peak(*command):
        tracemalloc.start()
        try:
            run(*command)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peaks = [peak("export_instance", "--output", path := tmp_path / "instance.zip")]
    installation()
    peaks += [peak("import_instance", path)]

    assert Message.objects.count() == 2000
    assert max(peaks) < 30_000_000  # the rows hold 40 MB


class TestFiles:
    def test_they_move_with_their_rows(self, moving_file, leave):
        with moving_file.open() as file:
            content = file.read()

        run("import_instance", leave())

        with Export.objects.get().file.open() as file:
            assert (file.name, file.read()) == (moving_file.name, content)

    def test_a_lost_one_is_named_and_its_row_still_moves(self, moving_file, installation, tmp_path):
        default_storage.delete(moving_file.name)

        said = run("export_instance", "--output", path := tmp_path / "instance.zip")
        installation()
        run("import_instance", path)

        assert moving_file.name in said
        assert Export.objects.get().file == moving_file

    def test_a_late_failure_takes_them_away_again(self, moving_file, leave, settings):
        path = leave()
        settings.ERASURE_LEDGER.write_text("not an id")

        assert "erasure ledger" in refusal(path)
        assert not default_storage.exists(moving_file.name)

    def test_one_in_a_shared_storage_is_used_and_survives_a_failure(self, moving_file, leave, settings):
        shared, path = settings.STORAGES, leave()
        settings.STORAGES = shared
        settings.ERASURE_LEDGER.write_text("not an id")
        refusal(path)
        assert default_storage.exists(moving_file.name)
        settings.ERASURE_LEDGER.unlink()

        run("import_instance", path)

        assert default_storage.listdir("exports") == ([], ["é 1.zip"])

    def test_another_one_of_the_same_name_is_not_overwritten(self, moving_file, leave):
        path = leave()
        default_storage.save(moving_file.name, ContentFile(b"mine"))

        assert "another file named" in refusal(path)
        assert default_storage.size(moving_file.name) == 4

    @pytest.mark.parametrize("folder", ["../", "{tmp_path}/"])
    def test_a_name_outside_the_storage_is_refused(self, moving_file, leave, tmp_path, folder):
        outside = folder.format(tmp_path=tmp_path).encode()
        forge(path := leave(), entry="tables/privacy.export.jsonl", replacing=(b"exports/", outside))

        assert "not a safe name" in refusal(path)


class TestOtherReleases:
    """allauth's sixth migration puts addresses in lower case, so it shows that later migrations ran."""

    @pytest.fixture
    def older(self, ada, leave):
        EmailAddress.objects.create(user=ada, email="Ada@Example.org")
        Client(ada).send()
        forge(
            path := leave(),
            migrations=lambda names: [
                [app, name] for app, name in names if app != "privacy" and (app != "account" or name < "0006")
            ],
            tables=lambda tables: [table for table in tables if not table["model"].startswith("privacy.")],
        )
        return path

    def test_an_older_archive_goes_through_the_migrations_since(self, older):
        run("import_instance", older)

        assert EmailAddress.objects.get().email == "ada@example.org"
        assert StreamSession.objects.get().status == "failed"
        assert is_migrated()

    def test_a_failure_leaves_the_tables_up_to_date(self, older):
        forge(older, entry=MESSAGES, replacing=(b'"user"', b"null"))

        assert "damaged" in refusal(older)
        assert is_migrated()

    def test_every_migration_can_be_undone_in_a_transaction_and_none_is_squashed(self):
        migrations = MigrationLoader(None).disk_migrations.values()

        assert not [
            migration
            for migration in migrations
            if migration.replaces
            or not migration.atomic
            or not all(operation.reversible for operation in migration.operations)
        ]

    @pytest.mark.parametrize(
        "change",
        [
            {"version": lambda version: version + 1, "tables": lambda _: "another shape"},
            {"migrations": lambda names: [*names, ["accounts", "9999_later"]]},
        ],
    )
    def test_a_newer_archive_is_refused(self, ada, leave, change):
        forge(path := leave(), **change)

        assert "newer release" in refusal(path)

    def test_a_database_that_a_newer_release_migrated_is_not_exported(self, request, tmp_path):
        (recorder := MigrationRecorder(connection)).record_applied("accounts", "9999_later")
        request.addfinalizer(lambda: recorder.record_unapplied("accounts", "9999_later"))

        with pytest.raises(CommandError, match="newer release"):
            run("export_instance", "--output", tmp_path / "instance.zip")


class TestBadInput:
    @pytest.mark.parametrize("folder", ["Move (1)/", "move\\"])
    def test_an_archive_that_was_zipped_again_in_a_folder_imports(self, lived_in, moving_file, leave, folder):
        litter = {"__MACOSX/Move (1)/._manifest.json": b"\0\5\26\7", f"{folder}.DS_Store": b"", folder: b""}
        rezip(path := leave(), lambda entries: litter | {folder + n: data for n, data in entries.items()})

        run("import_instance", path)

        assert every_row() == leave.rows
        assert default_storage.size(moving_file.name) == 300_000

    def test_an_installation_with_users_is_refused(self, ada, leave, make_user):
        path = leave()
        make_user("first")

        assert "has users already" in refusal(path)

    def test_an_installation_with_other_data_is_refused(self, ada, leave):
        path = leave()
        Group.objects.create(name="Early")

        assert "has data already (groups)" in refusal(path)

    def test_a_users_export_is_refused(self, ada, installation, tmp_path):
        run("export_user", "ada", "--output", path := tmp_path / "ada.zip")
        installation()

        assert "one user's export" in refusal(path)

    def test_a_missing_file_and_a_folder_are_refused(self, tmp_path):
        assert "No such file" in refusal(tmp_path / "missing.zip")
        assert "Is a directory" in refusal(tmp_path)

    def test_a_truncated_archive_is_refused(self, ada, leave):
        (path := leave()).write_bytes(path.read_bytes()[:-100])

        assert "only part of one" in refusal(path)

    def test_a_changed_byte_is_noticed(self, moving_file, leave):
        data = bytearray((path := leave()).read_bytes())
        data[len(data) // 2] ^= 1
        path.write_bytes(data)

        assert "does not match its checksum" in refusal(path)

    @pytest.mark.parametrize(
        ("change", "complaint"),
        [
            (lambda _: {"conversations.json": "[]"}, "not an archive from"),
            (lambda _: {"manifest.json": '{"name": "An extension"}'}, "not an archive from"),
            (lambda entries: entries | {"manifest.json": "{"}, "manifest cannot be read"),
            (lambda entries: entries | {USERS: entries[USERS].replace(b"ada", b"eve")}, "checksum"),
            (lambda entries: {name: data for name, data in entries.items() if name != USERS}, "is missing"),
        ],
    )
    def test_wrong_contents_are_refused(self, ada, leave, change, complaint):
        rezip(path := leave(), change)

        assert complaint in refusal(path)

    @pytest.mark.parametrize("replacing", [(b"[", b"{"), (b'"ada",', b""), (b"false", b'"maybe"')])
    def test_a_row_that_does_not_fit_is_refused(self, ada, leave, replacing):
        forge(path := leave(), entry=USERS, replacing=replacing)

        assert "does not fit its table" in refusal(path)

    def test_a_key_that_leads_nowhere_is_refused(self, lived_in, ada, leave):
        forge(path := leave(), entry=USERS, replacing=(str(ada.pk).encode(), str(uuid.uuid4()).encode()))

        assert "contradict each other" in refusal(path)

    @pytest.mark.postgres
    @pytest.mark.parametrize("name", [b"a" * 200, b"a\\u0000"])
    def test_a_value_that_only_sqlite_stores_is_refused_and_not_cut(self, ada, bob, leave, name):
        forge(path := leave(), entry=USERS, replacing=(b'"ada"', b'"' + name + b'"'))

        assert "refuses a row of accounts.user" in refusal(path)

    def test_a_line_over_the_limit_is_neither_read_nor_written(self, ada, leave, monkeypatch, tmp_path):
        Client(ada).send("x" * 50_000)
        with monkeypatch.context() as patch:
            patch.setattr(archive_module, "LINE_BYTES", 40_000)
            with pytest.raises(CommandError, match="over 40,000 bytes"):
                run("export_instance", "--output", tmp_path / "too-long.zip")
        path = leave()
        monkeypatch.setattr(archive_module, "LINE_BYTES", 40_000)

        assert "more than 40,000 bytes" in refusal(path)
        assert not (tmp_path / "too-long.zip").exists()

    def test_an_unwritable_path_is_refused_and_not_audited(self, tmp_path):
        with pytest.raises(CommandError, match="Cannot write"):
            run("export_instance", "--output", tmp_path / "missing" / "instance.zip")

        assert not AuditEntry.objects.exists()
