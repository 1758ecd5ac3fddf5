import pytest
from django.test import Client as Browser

from streams.models import StreamSession
from tests.harness.client import Client, error_of, said


def test_members_read_the_same_frames_and_an_outsider_none(
    server, provider, owner, viewer, eve, conversation
):
    asker, watcher, outsider = (Client(user, server) for user in (owner.user, viewer.user, eve))
    reply = asker.send("Hello?", conversation)
    provider.next_call().answer("Hi")

    assert said(watcher.frames(reply)) == "Hi"
    assert watcher.frames(reply) == asker.frames(reply)
    assert watcher.open_events(reply).headers["Content-Type"] == "text/event-stream"
    assert error_of(outsider.open_events(reply)) == (404, "not_found")


@pytest.mark.parametrize("cursor", ["-1", "1", "0.5", "x", "%00", "٠", "9" * 5000], ids=lambda text: text[:9])
def test_a_cursor_that_is_malformed_or_past_the_end_is_refused(owner, cursor):
    path = f"/api/messages/{owner.send()['id']}/stream/"
    browser = Browser(headers=owner.headers | {"Accept": "text/event-stream"})

    assert error_of(browser.get(f"{path}?cursor={cursor}")) == (400, "bad_cursor")
    assert error_of(browser.get(f"{path}?cursor=0", headers={"Last-Event-ID": cursor})) == (400, "bad_cursor")


def test_frames_that_are_no_longer_kept_are_gone_but_the_message_is_not(owner):
    owner.stop(reply := owner.send())
    StreamSession.objects.update(log=StreamSession.Log.PRUNED)

    assert error_of(owner.request("GET", f"/api/messages/{reply['id']}/stream/")) == (410, "gone")
    assert owner.message(reply)["status"] == "canceled"
