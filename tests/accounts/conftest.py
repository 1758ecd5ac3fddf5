import email
import email.policy
import queue
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread

import pytest
from django.contrib.auth.models import Permission
from django.test import Client

from tests.harness.waiting import PATIENCE


class MailServer(StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354\r\n")
                raw = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.mail.put(email.message_from_bytes(raw, policy=email.policy.default))
            self.wfile.write(b"221\r\n" if line.upper().startswith(b"QUIT") else b"250\r\n")


@pytest.fixture
def next_mail(settings):
    """Waits for the next e-mail that reaches a mail server on loopback."""
    with ThreadingTCPServer(("127.0.0.1", 0), MailServer) as server:
        server.mail = queue.Queue()
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.server_address
        settings.DEFAULT_FROM_EMAIL, settings.PUBLIC_URL = "chat@example.org", "https://chat.example.org"
        yield lambda: server.mail.get(timeout=PATIENCE)
        server.shutdown()
    assert server.mail.empty()


@pytest.fixture
def staff_with(make_user):
    """Returns the browser of a member of staff who has these permissions."""

    def staff_with(*permissions):
        (user := make_user("staff", is_staff=True)).user_permissions.set(
            Permission.objects.filter(codename__in=permissions)
        )
        (browser := Client()).force_login(user)
        return browser

    return staff_with


@pytest.fixture
def as_root(root):
    (browser := Client()).force_login(root)
    return browser
