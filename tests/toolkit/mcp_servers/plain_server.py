"""A server of the older protocol, which starts at once. Its tools are in tools.json, two to a page."""

import json
import os
import sys
import time
from pathlib import Path


def say(**message):
    print(json.dumps({"jsonrpc": "2.0"} | message), flush=True)


def answer(method, params):
    if method == "initialize":
        about = {"name": "plain", "version": "1"}
        return {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": about}
    if method == "tools/list":
        tools, start = json.loads(Path("tools.json").read_text()), int(params.get("cursor", 0))
        return {"tools": tools[start : start + 2]} | (
            {"nextCursor": str(start + 2)} if tools[start + 2 :] else {}
        )
    if method == "tools/call":
        return call(params["name"], params["arguments"])
    return None


def call(name, arguments):
    print("chatter on stderr", file=sys.stderr, flush=True)
    if name == "hang":
        time.sleep(600)
    say(method="notifications/tools/list_changed")
    text = {"environment": json.dumps(dict(os.environ)), "mirror": json.dumps(arguments)}.get(name, name)
    return arguments.get("result", {"content": [{"type": "text", "text": text}]})


with Path("pids").open("a") as pids:
    pids.write(f"{os.getpid()}\n")
while Path("hold").exists():
    time.sleep(0.02)
for line in sys.stdin:
    if "id" in (request := json.loads(line)):
        if result := answer(request["method"], request.get("params") or {}):
            say(id=request["id"], result=result)
        else:
            say(id=request["id"], error={"code": -32601, "message": "No such method"})
