"""Two people use the installation through its API, and leave it with two replies unfinished."""

import io
from urllib.parse import urlsplit

from PIL import Image

MODEL = "house:big"
ANSWER = "The lighthouse has 144 steps. 灯台 🗼"


def tell(ada, bob, provider):
    """Returns the paths whose answers no date changes, and what else the tests need to know."""
    files = [_upload(ada, "notes é.txt", b"Twelve flights of twelve."), _upload(ada, "red.png", _picture())]
    reply = _with_a_tool_call(ada, provider, [file["id"] for file in files])
    chat = f"/api/conversations/{reply['conversation']}/"
    link = ada.succeed("POST", f"{chat}links/", {})
    _branch_out(ada, provider, reply)
    ada.succeed("PATCH", chat, {"title": "The lighthouse", "pinned": True})
    shared = _shared(bob, ada, provider)
    paths = [
        *(chat + part for part in ("", "messages/", "links/", "download/?format=json")),
        *(f"/api/conversations/{shared}/{part}/" for part in ("messages", "members")),
        *(file["url"] for file in files),
        *(f"/api/{part}/?q=lighthouse" for part in ("search", "conversations")),
        *(f"/api/{part}/" for part in ("assistants", "models", "preferences", "tokens")),
        f"/api/messages/{reply['id']}/stream/",
    ]
    return paths, {
        "conversation": {"title": "The lighthouse", "messages": f"{chat}messages/"},
        "link": {"path": urlsplit(link["url"]).path, "shows": ANSWER},
        "waiting": _waiting(ada, provider),
        "streaming": _streaming(ada, provider),
    }


def _picture():
    Image.new("RGB", (8, 8), "red").save(output := io.BytesIO(), "PNG")
    return output.getvalue()


def _upload(client, name, content):
    return client.request("POST", f"/api/attachments/?name={name}", raw=content).json()


def _with_a_tool_call(client, provider, files):
    reply = client.send("How many steps has the lighthouse?", attachments=files)
    (call := provider.next_call()).think("Twelve twelves.")
    call.call_tools(("calculator", {"expression": "12 * 12"}))
    provider.next_call().answer(ANSWER)
    return client.ended(reply)


def _branch_out(client, provider, reply):
    again = client.succeed("POST", f"/api/messages/{reply['id']}/regenerate/", {})["reply"]
    provider.next_call().answer("A gross of them.")
    client.ended(again)
    edited = client.send("How tall is it?", reply["conversation"], parent=None)
    provider.next_call().answer("Thirty metres.")
    client.ended(edited)


def _shared(owner, guest, provider):
    owner.share(conversation := owner.conversation(), guest.user, "editor")
    refused = owner.send("Who keeps the lighthouse?", conversation)
    provider.next_call().refuse(401)
    owner.ended(refused)
    stopped = guest.send("Does anyone?", conversation)
    provider.next_call().say("Not since")
    guest.until_text(stopped, "Not since")
    guest.stop(stopped)
    guest.ended(stopped)
    return conversation


def _waiting(client, provider):
    reply = client.send("Refund order 7.", model=MODEL)
    provider.next_call().call_tools(("refund", {"order": 7}))
    client.waiting(reply)
    return client.message(reply)


def _streaming(client, provider):
    reply = client.send("Tell a long story.", model=MODEL)
    provider.next_call().say("Once upon a time")
    return client.until_text(reply, "Once upon a time")
