"""Does a reply take memory in proportion to what is sent, whatever its conversation and its request hold?"""

import random
import re
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import requests

from benchmarks.installation import Installation, install
from tests.harness.provider import Provider
from tests.harness.waiting import eventually

MB = 10**6
WORDS = [f"word{number}" for number in range(20_000)]
SMALL_CONTEXT = """
from assistant.catalog.available import default_row
model = default_row("openai:scripted")
model.context_tokens = 8000
model.save()
"""


class Run:
    """A fresh server for each step, since a process keeps some of the memory that it has used."""

    def __init__(self, installation: Installation) -> None:
        self._site = installation.site
        self._headers = {"Authorization": f"Bearer {installation.add_users(1)[0]}"}
        self._server = self._site.serve()

    def post(self, path: str, **options: object) -> dict:
        return requests.post(self._server.url + path, headers=self._headers, **options).json()

    def ask(self, conversation: str, **fields: object) -> None:
        reply = self.post(f"/api/conversations/{conversation}/messages/", json={"text": "Well?", **fields})
        url = f"{self._server.url}/api/messages/{reply['reply']['id']}/"
        eventually(lambda: requests.get(url, headers=self._headers).json()["status"] == "complete", 120)

    def growth(self, step: Callable[[], object]) -> float:
        """The peak of the server's memory over what it had before, in MB."""
        self._server.terminate()
        self._server = self._site.serve()
        self.ask(self.post("/api/conversations/")["id"])
        process = Path("/proc", str(self._server.popen.pid))
        (process / "clear_refs").write_text("5")
        before = _kilobytes(process, "VmRSS")
        step()
        return (_kilobytes(process, "VmHWM") - before) * 1024 / MB

    def post_ignored_field(self) -> None:
        body = b'{"ignored":[' + b"{}," * (8 * 2**20 // 3 - 10) + b"{}]}"
        headers = self._headers | {"Content-Type": "application/json"}
        requests.post(f"{self._server.url}/api/conversations/", body, headers=headers)


def _kilobytes(process: Path, name: str) -> int:
    return int(re.findall(rf"{name}:\s+(\d+)", (process / "status").read_text())[0])


def answer(provider: Provider) -> None:
    for call in iter(provider.unseen.get, None):
        if "messages" in (call.body or ()):
            call.answer("Fine.")
        else:
            call.refuse(404)


def measure(installation: Installation) -> list[tuple[str, float, float]]:
    run, chance = Run(installation), random.Random(1)
    texts = (" ".join(chance.choices(WORDS, k=230_000))[:1_990_000] for _ in range(10))
    files = [run.post("/api/attachments/?name=a.txt", data=text.encode())["id"] for text in texts]
    chat = run.post("/api/conversations/")["id"]
    sent = run.growth(lambda: run.ask(chat, attachments=files))

    stored = installation.database_bytes()
    run.ask(run.post("/api/conversations/")["id"], attachments=files)
    copied = (installation.database_bytes() - stored) / MB

    installation.shell(SMALL_CONTEXT)
    return [
        ("memory for a reply to ten files of 2 MB", sent, 100),
        ("memory for a later reply whose model has no room for them", run.growth(lambda: run.ask(chat)), 10),
        ("memory for 8 MiB of `{}` in an ignored JSON field", run.growth(run.post_ignored_field), 40),
        ("growth of the database when the files are sent again", copied, 1),
    ]


def main() -> bool:
    with install(distributed=False) as installation, Provider(installation.provider_port) as provider:
        threading.Thread(target=answer, args=[provider], daemon=True).start()
        figures = measure(installation)
    print("| what | measured | limit |\n|---|---|---|")
    for what, measured, limit in figures:
        print(f"| {what} | {measured:.1f} MB | {limit} MB |")
    return any(measured > limit for _, measured, limit in figures)


if __name__ == "__main__":
    sys.exit(main())
