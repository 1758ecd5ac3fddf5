from unittest.mock import Mock, patch

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection

from privacy.errors import PrivacyError
from privacy.models import Export
from privacy.move import arrival, files
from tests.privacy.move.moving import forge, refusal, run


def test_they_move_with_their_rows(moving_file, leave):
    with moving_file.open() as file:
        content = file.read()

    run("import_instance", leave())

    with Export.objects.get().file.open() as file:
        assert (file.name, file.read()) == (moving_file.name, content)


def test_a_lost_one_is_named_and_its_row_still_moves(moving_file, installation, tmp_path):
    default_storage.delete(moving_file.name)

    said = run("export_instance", "--output", path := tmp_path / "instance.zip")
    installation()
    run("import_instance", path)

    assert moving_file.name in said
    assert Export.objects.get().file == moving_file


@pytest.mark.sqlite  # whose connection tells
def test_they_are_packed_with_no_transaction_open_that_could_time_out(moving_file, monkeypatch, tmp_path):
    pack, in_transaction = files.pack, []

    def watched(*arguments):
        in_transaction.append(connection.connection.in_transaction)
        return pack(*arguments)

    monkeypatch.setattr(files, "pack", watched)
    run("export_instance", "--output", tmp_path / "instance.zip")

    assert in_transaction == [False]


def test_a_late_failure_takes_them_away_again(moving_file, leave, monkeypatch):
    path = leave()
    monkeypatch.setattr(arrival, "arrive", Mock(side_effect=PrivacyError("Too late.")))

    assert refusal(path) == "Too late."
    assert not default_storage.exists(moving_file.name)


def test_one_in_a_shared_storage_is_used_and_survives_a_failure(moving_file, leave, settings):
    shared, path = settings.STORAGES, leave()
    settings.STORAGES = shared
    with patch.object(arrival, "arrive", side_effect=PrivacyError("Too late.")):
        refusal(path)
    assert default_storage.exists(moving_file.name)

    run("import_instance", path)

    assert default_storage.listdir("exports") == ([], ["é 1.zip"])


def test_another_one_of_the_same_name_is_not_overwritten(moving_file, leave):
    path = leave()
    default_storage.save(moving_file.name, ContentFile(b"mine"))

    assert "another file named" in refusal(path)
    assert default_storage.size(moving_file.name) == 4


@pytest.mark.parametrize("folder", ["../", "{tmp_path}/"])
def test_a_name_outside_the_storage_is_refused(moving_file, leave, tmp_path, folder):
    outside = folder.format(tmp_path=tmp_path).encode()
    forge(path := leave(), entry="tables/privacy.export.jsonl", replacing=(b"exports/", outside))

    assert "not a safe name" in refusal(path)
