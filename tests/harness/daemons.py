"""A PostgreSQL, a PgBouncer and a Redis of one's own, on loopback."""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import psutil
import redis

from tests.harness.ports import free_port
from tests.harness.waiting import eventually

PGBOUNCER = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")


def postgres_programs():
    on_path = shutil.which("initdb")
    candidates = [
        *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")),
        *([Path(on_path)] if on_path else []),
    ]
    return candidates[0].resolve().parent if candidates else None


class Daemon:
    process = None
    stop_signal = signal.SIGKILL

    def __init__(self, port=None):
        self.port = port or free_port()

    def stop(self):
        """As a crash would."""
        if self.process and self.process.poll() is None:
            self.thaw()
            self.process.send_signal(self.stop_signal)
            self.process.wait()

    def freeze(self):
        self._signal_all(signal.SIGSTOP)

    def thaw(self):
        self._signal_all(signal.SIGCONT)

    def _signal_all(self, number):
        parent = psutil.Process(self.process.pid)
        parent.send_signal(number)
        for child in parent.children():
            with contextlib.suppress(psutil.NoSuchProcess):
                child.send_signal(number)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()


class Redis(Daemon):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=tempfile.gettempdir())
        eventually(self._answers)

    def _answers(self):
        with contextlib.suppress(redis.RedisError), redis.Redis(port=self.port, retry=None) as client:
            return client.ping()


class Postgres(Daemon):
    stop_signal = signal.SIGQUIT  # its own kind of crash, which leaves no shared memory behind

    def __init__(self, *, fsync=True):
        """Only a crash of the machine would show that `fsync` is off."""
        super().__init__()
        self.flags = ["-k", "", "-N", "200", *([] if fsync else ["-F"])]

    @property
    def url(self):
        return f"postgres://steadychat@127.0.0.1:{self.port}/postgres"

    def __enter__(self):
        self.programs = postgres_programs()
        self.folder = Path(tempfile.mkdtemp(prefix="steadychat-postgres-"))
        # PostgreSQL refuses to run as root.
        self.options = {"cwd": self.folder, "user": "nobody" if os.geteuid() == 0 else None}
        if self.options["user"]:
            shutil.chown(self.folder, "nobody")
        initdb = [
            self.programs / "initdb",
            "-D",
            self.folder,
            "-U",
            "steadychat",
            "-A",
            "trust",
            "-E",
            "UTF8",
        ]
        subprocess.run([*initdb, "--no-sync"], check=True, capture_output=True, **self.options)
        return super().__enter__()

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        address = ["-h", "127.0.0.1", "-p", str(self.port)]
        command = [self.programs / "postgres", "-D", self.folder, *address, *self.flags]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self.options)
        is_ready = [self.programs / "pg_isready", "-q", "-U", "steadychat", "-d", "postgres", *address]
        eventually(lambda: subprocess.run(is_ready).returncode == 0)


class PgBouncer(Daemon):
    """With its defaults, but for the addresses, the user and the given settings."""

    def __init__(self, postgres, user, **settings):
        super().__init__()
        self.postgres, self.user, self.settings = postgres, user, settings

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="steadychat-pgbouncer-"))
        self.folder.chmod(0o755)
        own = {"listen_addr": "127.0.0.1", "listen_port": self.port, "unix_socket_dir": ""}
        own |= {"auth_type": "trust", "auth_file": "users.txt"}
        lines = ["[databases]", f"* = host=127.0.0.1 port={self.postgres.port}", "[pgbouncer]"]
        lines += [f"{name} = {value}" for name, value in (own | self.settings).items()]
        (self.folder / "pgbouncer.ini").write_text("\n".join(lines))
        (self.folder / "users.txt").write_text(f'"{self.user}" ""\n')
        return super().__enter__()

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        self.process = subprocess.Popen([PGBOUNCER, "--quiet", "pgbouncer.ini"], cwd=self.folder, user=user)
        eventually(self._answers)

    def _answers(self):
        assert self.process.poll() is None
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
