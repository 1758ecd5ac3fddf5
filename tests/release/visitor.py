"""Reads an installation from outside, in the same way when it is recorded and when it is opened again."""

import base64
import hashlib
import json
import time
import zipfile

import requests
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP

from tests.harness.client import Client, read_frames
from tests.harness.waiting import PATIENCE


class Visitor(Client):
    """Has only a token, since the server's database need not be this process's."""

    def __init__(self, token, server):
        self.server = server
        self.headers = {"Authorization": f"Bearer {token}"}

    def answers(self, paths):
        return {path: _content(self.request("GET", path)) for path in paths}


def _content(response):
    assert response.ok, f"{response.url}: {response.text}"
    match response.headers["Content-Type"].partition(";")[0]:
        case "application/json":
            return response.json()
        case "text/event-stream":
            return read_frames(response)
    return {"sha256": hashlib.sha256(response.content).hexdigest()}


def can_sign_in(server, username, password, code_secret):
    code = TOTP(base64.b32decode(code_secret), 6, SHA1(), 30).generate(time.time()).decode()
    with requests.Session() as browser:
        page = browser.get(f"{server.url}/accounts/login/", timeout=PATIENCE)
        for form in ({"login": username, "password": password}, {"code": code}):
            headers = {"X-CSRFToken": browser.cookies["csrftoken"]}
            page = browser.post(page.url, form, headers=headers, timeout=PATIENCE)
        return browser.get(f"{server.url}/api/conversations/", timeout=PATIENCE).ok


def exported_data(export):
    """Every row of a user's export, and every file that they uploaded."""
    with zipfile.ZipFile(export) as archive:
        return {
            name: json.loads(archive.read(name)) if name.startswith("data/") else [archive.read(name)]
            for name in archive.namelist()
            if name.startswith(("data/", "files/"))
        }
