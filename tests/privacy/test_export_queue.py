import threading
import zipfile
from datetime import timedelta

import boto3
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone
from moto.server import ThreadedMotoServer

from privacy.audit import COMMAND, Actor
from privacy.erasure.account import erase_user
from privacy.errors import PrivacyError
from privacy.export import builder, queue
from privacy.export.archive import write_export
from privacy.models import Channel, Export, SubjectRequest
from tests.harness.ports import free_port
from tests.harness.waiting import PATIENCE, eventually
from tests.privacy.exporting import build_exports

pytestmark = pytest.mark.django_db(transaction=True)


def ask(user):
    return queue.request_export(user.pk, Actor(Channel.SETTINGS, user))


def files():
    return default_storage.listdir(queue.FOLDER)[1] if default_storage.exists(queue.FOLDER) else []


def test_asking_twice_builds_one_export_and_answers_one_request(ada):
    assert ask(ada) == ask(ada)

    build_exports()

    export = Export.objects.get()
    assert (export.status, export.percent) == ("ready", 100)
    assert "index.html" in zipfile.ZipFile(export.file).namelist()
    assert SubjectRequest.objects.get().answered_on == timezone.localdate()


def test_there_are_only_so_many_a_day(ada):
    for _ in range(queue.EXPORTS_PER_DAY):
        Export.objects.filter(pk=ask(ada).pk).update(status="ready")

    with pytest.raises(PrivacyError, match="in a day"):
        ask(ada)


def test_files_expire_and_one_without_a_row_goes_too(ada, bob):
    old, young = ask(ada), ask(bob)
    build_exports()
    Export.objects.filter(pk=old.pk).update(expires_at=timezone.now())
    default_storage.save(f"{queue.FOLDER}/orphan.zip", ContentFile(b""))

    queue.expire_exports()

    assert ([f"{queue.FOLDER}/{name}" for name in files()], Export.objects.get()) == (
        [young.file.name],
        young,
    )


@pytest.mark.parametrize(
    ("attempts", "lease", "status"), [(1, 1, "pending"), (1, -1, "ready"), (3, -1, "failed")]
)
def test_an_export_is_taken_over_from_a_dead_worker_up_to_three_times(ada, attempts, lease, status):
    ask(ada)
    Export.objects.update(attempts=attempts, lease_expires_at=timezone.now() + timedelta(hours=lease))

    build_exports()

    assert Export.objects.get().status == status


def test_erasure_ends_an_export_that_is_under_way(ada, monkeypatch):
    begun = threading.Event()

    def endless(user, output, on_progress):
        write_export(user, output, lambda *counts: eventually(lambda: begun.set() or on_progress(*counts)))

    def work():
        build_exports()
        connection.close()

    monkeypatch.setattr(builder, "write_export", endless)
    ask(ada)
    (worker := threading.Thread(target=work)).start()
    assert begun.wait(PATIENCE)

    receipt = erase_user(ada.pk, COMMAND)

    worker.join(PATIENCE)
    assert (bool(receipt.finished_at), worker.is_alive(), files()) == (True, False, [])


def test_a_real_worker_stores_an_export_on_s3_and_erasure_removes_it(site, ada, settings):
    (s3 := ThreadedMotoServer("127.0.0.1", port := free_port(), verbose=False)).start()
    try:
        access = {
            "endpoint_url": f"http://127.0.0.1:{port}",
            "aws_access_key_id": "a",
            "aws_secret_access_key": "b",
        }
        bucket = boto3.resource("s3", region_name="us-east-1", **access).create_bucket(Bucket="chat")
        site.env |= {
            "AWS_ACCESS_KEY_ID": "a",
            "AWS_SECRET_ACCESS_KEY": "b",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        site.env |= {"AWS_ENDPOINT_URL": access["endpoint_url"], "STEADYCHAT_FILES": "s3://chat/ours"}
        site.env["STEADYCHAT_JOURNAL"] = settings.JOURNAL  # which this process writes too
        export = ask(ada)
        site.worker()
        eventually(Export.objects.filter(status="ready").exists)
        assert [each.key for each in bucket.objects.all()] == [f"ours/{export.file.name}"]

        assert site.run("erase_user", "ada", "--yes").returncode == 0

        assert list(bucket.objects.all()) == []
    finally:
        s3.stop()
