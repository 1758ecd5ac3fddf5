from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from accounts.models import User
from conversations.imports.attempt import run_import
from conversations.imports.queue import expire_imports
from conversations.models import Import
from plumbing.jobs.leased import ATTEMPTS
from plumbing.privacy_registry import registry
from privacy.audit import Actor
from privacy.erasure.account import erase_user
from privacy.models import Channel
from tests.conversations.imports.exports import chain, chatgpt, encoded
from tests.harness.client import Client
from tests.harness.waiting import eventually
from tests.privacy.everything import places_that_hold

EXPORT = encoded(chatgpt())


def hand_in(client, data=EXPORT):
    return client.request("POST", "/api/imports/?name=Chats.zip", raw=data)


def is_stored(job):
    return default_storage.exists(f"imports/{job['id']}")


def test_an_upload_is_imported_and_deleted_and_only_its_owner_sees_it(ada, bob):
    job = hand_in(client := Client(ada)).json()
    assert (job["status"], is_stored(job), hand_in(client).status_code) == ("pending", True, 429)

    run_import.attempt(run_import.claim_next().claim)

    (job,) = client.listing("/api/imports/")
    assert (job["status"], job["percent"], job["summary"]["messages"]) == ("complete", 100, 3)
    assert (job["summary"]["name"], is_stored(job)) == ("Chats.zip", False)
    assert Client(bob).listing("/api/imports/") == []
    assert Client(bob).request("GET", f"/api/imports/{job['id']}/").status_code == 404


def test_a_wrong_file_fails_with_its_reason(ada):
    client = Client(ada)
    assert hand_in(client, b"").status_code == 400
    job = hand_in(client, b"Dear diary").json()

    run_import.attempt(run_import.claim_next().claim)

    error = client.get(f"/api/imports/{job['id']}/")["error"]
    assert (error["code"], "holds no conversations" in error["message"]) == ("unsupported", True)
    assert not is_stored(job)


def test_a_restricted_user_cannot_upload(ada):
    User.objects.update(restricted=True)

    assert hand_in(Client(ada)).status_code == 403


def test_an_attempt_that_lost_its_lease_writes_nothing_and_the_tries_run_out(ada):
    job, claims = hand_in(Client(ada)).json(), []
    while claimed := run_import.claim_next():
        assert run_import.claim_next() is None
        claims.append(claimed.claim)
        Import.objects.update(lease_expires_at=None)
    run_import.attempt(claims[0])

    assert (len(claims), Import.objects.get().error["code"]) == (ATTEMPTS, "worker_lost")
    assert not ada.messages.exists()
    assert not is_stored(job)


def test_an_erasure_takes_the_waiting_file(transactional_db, ada):
    hand_in(Client(ada), encoded(chatgpt(title="zebrawood")))
    assert places_that_hold("zebrawood")

    erase_user(ada.pk, Actor(Channel.WORKER))

    assert places_that_hold("zebrawood") == set()


@pytest.mark.parametrize("held", [False, True])
def test_old_summaries_and_stray_files_expire(ada, bob, held):
    User.objects.update(legal_hold=held)
    Import.objects.create(user=bob, status="complete", created_at=timezone.now() - timedelta(days=8))
    stray = default_storage.save("imports/stray", ContentFile(b"left by a crash"))
    waiting = hand_in(Client(ada)).json()

    expire_imports()
    registry[Import].retention.expire()

    assert (bob.imports.exists(), default_storage.exists(stray), is_stored(waiting)) == (held, False, True)


def test_an_import_goes_on_after_its_worker_is_killed(site, ada):
    hand_in(Client(ada), encoded(*(chatgpt(chain(100), key=str(number)) for number in range(15))))
    first = site.worker()
    eventually(lambda: Import.objects.get().steps)
    first.popen.kill()
    first.popen.wait()
    claim = Import.objects.get(status="pending").claim
    Import.objects.update(lease_expires_at=timezone.now())

    site.worker()

    job = eventually(lambda: Import.objects.filter(status="complete").first())
    assert job.claim != claim
    assert [job.summary[count] for count in ("conversations", "messages", "already_here")] == [15, 1500, 0]
    assert ada.messages.count() == 1500
