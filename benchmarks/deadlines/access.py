"""Times how long a guest goes on reading after another process has ended their access."""

import asyncio
import time

import aiohttp

from benchmarks.client import WrongAnswer, accepted
from benchmarks.deadlines.stage import Stage, streaming

ADD_GUEST = """
import uuid
from django.test import Client
from accounts.models import Token, User
from conversations import actions
from conversations.models import Message
reply = Message.objects.get(pk="{reply}")
guest = User.objects.create(username=uuid.uuid4().hex)
actions.share(reply.author, reply.conversation_id, guest.username, "viewer")
(browser := Client()).force_login(guest)
print(guest.pk, Token.issue(guest, "A benchmark"), browser.session.session_key)
"""
# All processes of a machine share the monotonic clock.
REVOKE = """
import time
from accounts.models import BrowserSession, User
from conversations import actions
from assistant.actions import activation
from conversations.models import Message
reply, guest = Message.objects.get(pk="{reply}"), User.objects.get(pk="{guest}")
print(time.monotonic())
{change}
"""
SIGN_OUT = "BrowserSession.objects.filter(user=guest).delete()"
REVOCATIONS = {
    "Removing a member": "actions.remove_member(reply.author, reply.conversation_id, guest.pk)",
    "Signing out": SIGN_OUT,
    "Deactivating an account": "activation.deactivate(guest)",
    "Revoking a token": "guest.tokens.all().delete()",
}


async def time_revocation(stage: Stage, change: str) -> float:
    """From the start of the change until both a socket and an event stream have ended."""
    origin = stage.client.url("")
    async with stage.reply(streaming) as reply:
        guest, token, session = await _run(stage, ADD_GUEST.format(reply=reply.id))
        by_cookie = {"Cookie": f"sessionid={session}", "Origin": origin}
        headers = by_cookie if change == SIGN_OUT else {"Authorization": f"Bearer {token}"}
        async with (
            aiohttp.ClientSession(origin, headers=headers) as http,
            http.ws_connect("/ws/") as socket,
            http.get(f"/api/messages/{reply.id}/stream/") as events,
        ):
            await accepted(events)
            await socket.send_json({"type": "join", "stream": reply.id, "cursor": 0})
            revoking = _run(stage, REVOKE.format(reply=reply.id, guest=guest, change=change))
            (started,), *ends = await asyncio.gather(revoking, _socket_end(socket), _events_end(events))
    if min(ends) < float(started):
        raise WrongAnswer("A guest's stream ended before their access did.")
    return max(ends) - float(started)


async def _run(stage: Stage, script: str) -> list[str]:
    return (await asyncio.to_thread(stage.installation.manage, "shell", "--no-imports", "-c", script)).split()


async def _socket_end(socket: aiohttp.ClientWebSocketResponse) -> float:
    async for message in socket:
        if message.json()["type"] == "error":
            break
    return time.monotonic()


async def _events_end(events: aiohttp.ClientResponse) -> float:
    await events.read()
    return time.monotonic()
