"""Redis, the database and the disk fail under a live reply."""

import contextlib
import os
import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from django.db import connection

from plumbing import database
from streams.models import StreamSession
from tests.conftest import PASSWORD
from tests.harness.client import Client, error_of, said, text_of
from tests.harness.waiting import eventually
from tests.privacy.everything import conversation_of, say


@contextlib.contextmanager
def down(service, how="stop"):
    getattr(service, how)()
    try:
        yield
    finally:
        service.start() if how == "stop" else service.thaw()
        database.reconnect()


@pytest.mark.postgres
@pytest.mark.parametrize("how", ["stop", "freeze"])
def test_without_redis_sends_frames_and_stops_go_on_and_events_return_with_it(
    site, redis, provider, ada, how
):
    sender, watcher = (Client(ada, site.serve("--no-worker")) for _ in range(2))
    site.worker()
    with watcher.socket() as socket:
        with down(redis, how):
            reply, call = sender.send(), provider.next_call()
            socket.join(reply)
            call.say("By polling")
            socket.until_said(reply, "By polling")
            sender.stop(reply)
            assert socket.until_end(reply) == "canceled"
            socket.until(event="resync")

        eventually(lambda: all("channel_layer_back" in each.output for each in site.processes[:2]))
        reply = sender.send()

        assert socket.until(event="message.created")["conversation"] == reply["conversation"]


@pytest.mark.postgres
def test_a_server_starts_and_signs_people_in_without_redis(site, redis, ada):
    with down(redis), requests.Session() as browser:
        page = f"{site.serve().url}/accounts/login/"
        form = {
            "login": "ada",
            "password": PASSWORD,
            "csrfmiddlewaretoken": browser.get(page).cookies["csrftoken"],
        }

        assert browser.post(page, form, allow_redirects=False).headers["Location"] == "/"


@pytest.mark.postgres
def test_a_reply_carries_on_through_a_database_restart_and_requests_get_503(site, postgres, provider, ada):
    client = Client(ada, server := site.serve())
    reply, call = client.send(), provider.next_call()
    with client.socket() as socket:
        socket.join(reply)
        call.say("Before, ")
        socket.until_said(reply, "Before, ")

        with down(postgres):
            call.answer("during.")
            refused = client.request("GET", "/api/conversations/")
            assert (error_of(refused), "Retry-After" in refused.headers) == ((503, "unavailable"), True)
            assert [requests.get(server.url + path).status_code for path in ("/healthz", "/readyz")] == [
                200,
                503,
            ]
            socket.settle()
            assert said(socket.frames[reply["id"]]) == "Before, "

        assert socket.until_end(reply) == "complete"
        assert said(socket.frames[reply["id"]]) == "Before, during."
    eventually(server.is_ready)
    assert (len(provider.calls), StreamSession.objects.get().lost_leases) == (1, 0)


@pytest.mark.postgres
def test_the_first_request_after_a_database_restart_succeeds_however_full_the_pool_was(server, postgres, ada):
    client = Client(ada, server)
    with ThreadPoolExecutor(30) as pool:
        list(pool.map(client.get, ["/api/conversations/"] * 90))

    with down(postgres):
        pass

    assert client.request("GET", "/api/conversations/").status_code == 200


@pytest.mark.sqlite
def test_nothing_is_shown_and_the_provider_is_held_back_while_nothing_can_commit(server, provider, ada):
    client = Client(ada, server)
    reply, call = client.send(), provider.next_call()
    with client.socket() as socket:
        socket.join(reply)
        call.say("Before")
        socket.until_said(reply, "Before")

        with contextlib.closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=30)) as other:
            other.execute("BEGIN IMMEDIATE")
            sent = call.say_until_held_back(piece := "x" * 1000, most=30_000)
            socket.settle()
            assert said(socket.frames[reply["id"]]) == "Before"
        call.finish()

        assert socket.until_end(reply) == "complete"
        assert sent < 30_000
        assert said(socket.frames[reply["id"]]) == "Before" + piece * sent


@pytest.fixture
def small_disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", folder], capture_output=True
    ).returncode:
        pytest.skip("a full disk is made with a mount, which needs root")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.mark.sqlite
@pytest.mark.parametrize("left", [2**20, 0], ids=["nearly", "completely"])
def test_a_full_disk_is_named_to_senders_and_fails_live_replies_with_their_text(
    site, small_disk, provider, ada, left
):
    client = Client(ada)
    copy = small_disk / "copy.sqlite3"
    # A backup would bring along the free pages that earlier tests left, and might not fit.
    connection.connection.execute("VACUUM INTO ?", [str(copy)])
    site.env["DATABASE_URL"] = f"sqlite:///{copy}"
    client.server = site.serve()
    reply, call = client.send(), provider.next_call()
    call.say("Before")
    client.until_text(reply, "Before")

    space, filler = os.statvfs(small_disk), small_disk / "filler"
    with contextlib.suppress(OSError):  # a heartbeat may take the last block first
        filler.write_bytes(bytes(space.f_bavail * space.f_frsize - left))

    refused = client.request(
        "POST", f"/api/conversations/{reply['conversation']}/messages/", {"text": "More"}
    )
    assert error_of(refused) == error_of(client.request("GET", "/readyz")) == (503, "disk_full")
    eventually(call.was_hung_up_on)
    if not left:
        filler.unlink()  # until then, not even the ending fits
    message = client.ended(reply)
    assert (message["error"]["code"], text_of(message)) == ("disk_full", "Before")


@pytest.mark.sqlite
@pytest.mark.parametrize("auto_vacuum", ["INCREMENTAL", "NONE"], ids=["new file", "file of 0.1.0"])
def test_a_disk_that_the_database_filled_survives_an_erasure_and_gets_its_space_back(
    site, small_disk, ada, bob, auto_vacuum
):
    client, long = Client(ada), conversation_of(ada)
    for _ in range(18):
        say(ada, long, "." * 2**20)
    say(bob, conversation_of(bob), "Quokka")
    copy = small_disk / "copy.sqlite3"
    connection.connection.execute(f"PRAGMA auto_vacuum = {auto_vacuum}")
    connection.connection.execute("VACUUM INTO ?", [str(copy)])
    site.env["DATABASE_URL"] = f"sqlite:///{copy}"
    client.server = site.serve()

    erasure = site.run("erase_user", "bob", "--yes")
    assert (erasure.returncode, "MiB more free space" in erasure.stderr) == (1, True)
    assert client.request("GET", "/readyz").status_code == 200
    (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free - 24 * 2**20))
    assert error_of(client.request("GET", "/readyz")) == (503, "disk_full")

    client.succeed("DELETE", f"/api/conversations/{long}/")

    eventually(lambda: client.request("GET", "/readyz").status_code == 200)
    client.send()
