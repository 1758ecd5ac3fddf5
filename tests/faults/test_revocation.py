"""Access ends in this process, while a server in another one holds the open streams."""

import pytest
from django.test import Client as Browser
from websockets.exceptions import ConnectionClosed

from assistant.actions.activation import deactivate
from tests.harness.client import Client, read_events

SIGNED_OUT = 4401


def expect_silenced(socket):
    assert socket.until(type="error")["code"] == "not_found"
    socket.settle()  # it stays open, for their other conversations


def expect_closed(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.until(type="end")
    assert closed.value.rcvd.code == SIGNED_OUT


def reset_password(user):
    user.set_password("another long phrase")
    user.save()


def test_each_way_of_losing_access_ends_that_persons_streams_only(server, provider, ada, make_user):
    owner = Client(ada, server)
    reply = owner.send()
    (call := provider.next_call()).say("So far")
    members = f"/api/conversations/{reply['conversation']}/members/"
    removed, leaving, deactivated, revoked, signed_out = (
        Client(make_user(name), server) for name in ("removed", "leaving", "deactivated", "revoked", "gone")
    )
    reset = Client(make_user("reset"), server)
    (browser := Browser()).force_login(signed_out.user)
    signed_out.headers = {"Cookie": f"sessionid={browser.session.session_key}", "Origin": server.url}

    def remove(guest, by):
        Client(by).succeed("DELETE", f"{members}{guest.user.pk}/")

    with owner.socket() as bystander:
        bystander.join(reply)
        for guest, end_access, expect in (
            (removed, lambda: remove(removed, by=ada), expect_silenced),
            (leaving, lambda: remove(leaving, by=leaving.user), expect_silenced),
            (deactivated, lambda: deactivate(deactivated.user), expect_closed),
            (reset, lambda: reset_password(reset.user), expect_closed),
            (revoked, revoked.user.tokens.all().delete, expect_closed),
            (signed_out, lambda: browser.post("/accounts/logout/"), expect_closed),
        ):
            owner.share(reply["conversation"], guest.user, "viewer")
            with guest.socket() as socket, guest.open_events(reply) as events:
                socket.join(reply)
                socket.until_said(reply, "So far")

                end_access()

                expect(socket)
                assert read_events(events)[-1]["event"] == "error", guest.user

        call.say(", and on")
        bystander.until_said(reply, "So far, and on")
