import pytest
from django.contrib.auth.models import Group
from django.core.files.storage import default_storage
from django.core.management import CommandError

from privacy.models import AuditEntry
from privacy.move import archive as archive_module
from tests.harness.client import Client
from tests.privacy.move.moving import USERS, every_row, refusal, rezip, run


@pytest.mark.parametrize("folder", ["Move (1)/", "move\\"])
def test_an_archive_that_was_zipped_again_in_a_folder_imports(lived_in, moving_file, leave, folder):
    litter = {"__MACOSX/Move (1)/._manifest.json": b"\0\5\26\7", f"{folder}.DS_Store": b"", folder: b""}
    rezip(path := leave(), lambda entries: litter | {folder + n: data for n, data in entries.items()})

    run("import_instance", path)

    assert every_row() == leave.rows
    assert default_storage.size(moving_file.name) == 300_000


def test_an_installation_with_users_is_refused(ada, leave, make_user):
    path = leave()
    make_user("first")

    assert "has users already" in refusal(path)


def test_an_installation_with_other_data_is_refused(ada, leave):
    path = leave()
    Group.objects.create(name="Early")

    assert "has data already (groups)" in refusal(path)


def test_a_users_export_is_refused(ada, installation, tmp_path):
    run("export_user", "ada", "--output", path := tmp_path / "ada.zip")
    installation()

    assert "one user's export" in refusal(path)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    assert "No such file" in refusal(tmp_path / "missing.zip")
    assert "Is a directory" in refusal(tmp_path)


def test_a_truncated_archive_is_refused(ada, leave):
    (path := leave()).write_bytes(path.read_bytes()[:-100])

    assert "only part of one" in refusal(path)


def test_a_changed_byte_is_noticed(moving_file, leave):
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
def test_wrong_contents_are_refused(ada, leave, change, complaint):
    rezip(path := leave(), change)

    assert complaint in refusal(path)


def test_a_line_over_the_limit_is_neither_read_nor_written(ada, leave, monkeypatch, tmp_path):
    Client(ada).send("x" * 50_000)
    with monkeypatch.context() as patch:
        patch.setattr(archive_module, "LINE_BYTES", 40_000)
        with pytest.raises(CommandError, match="over 40,000 bytes"):
            run("export_instance", "--output", tmp_path / "too-long.zip")
    path = leave()
    monkeypatch.setattr(archive_module, "LINE_BYTES", 40_000)

    assert "more than 40,000 bytes" in refusal(path)
    assert not (tmp_path / "too-long.zip").exists()


def test_an_unwritable_path_is_refused_and_not_audited(tmp_path):
    with pytest.raises(CommandError, match="Cannot write"):
        run("export_instance", "--output", tmp_path / "missing" / "instance.zip")

    assert not AuditEntry.objects.exists()
