import contextlib
import os
import shutil
import signal
import socket
import subprocess

import pytest

from tests.harness.daemons import Daemon
from tests.harness.ports import free_port
from tests.harness.site import ROOT
from tests.harness.waiting import eventually

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
MAIN = "daemon off; master_process off; pid pid; events {}"
CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=localhost"
    " -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
)


class Nginx(Daemon):
    """With the file that we ship, changed only in its addresses and paths."""

    stop_signal = signal.SIGTERM

    def __init__(self, folder):
        super().__init__()
        self.folder, self.url = folder, f"https://127.0.0.1:{self.port}"
        self.plain_port, self.upstream_port = free_port(), free_port()
        self.certificate = folder / "fullchain.pem"
        subprocess.run(CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)

    def start(self, without=None):
        shipped = (ROOT / "deploy" / "nginx.conf").read_text()
        for old, new in {
            "127.0.0.1:8000": f"127.0.0.1:{self.upstream_port}",
            "listen 80": f"listen 127.0.0.1:{self.plain_port}",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "/etc/letsencrypt/live/chat.example.org": str(self.folder),
            "/var/log/nginx": str(self.folder),
        }.items():
            assert old in shipped
            shipped = shipped.replace(old, new)
        kept = "\n".join(line for line in shipped.splitlines() if not without or without not in line)
        temporary = "".join(
            f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (self.folder / "nginx.conf").write_text(f"{MAIN} http {{ access_log off; {temporary}\n{kept}\n}}")
        self.process = subprocess.Popen([NGINX, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"])
        eventually(self._answers)

    def _answers(self):
        assert self.process.poll() is None
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


@pytest.fixture
def nginx(tmp_path, monkeypatch):
    if not NGINX:
        pytest.skip("nginx is not installed")
    (folder := tmp_path / "nginx").mkdir()
    with Nginx(folder) as nginx:
        for name in ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"):
            monkeypatch.setenv(name, str(nginx.certificate))
        yield nginx
