"""Where rows and files are kept."""

import importlib.util
from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from chatproject import environment as env


def database(home: Path, lease_seconds: float) -> dict[str, Any]:
    address = env.url("DATABASE_URL", ("postgres", "postgresql", "sqlite"))
    connections = env.count("STEADYCHAT_DATABASE_CONNECTIONS", 16, least=4)
    config: dict[str, Any] = (
        environ.Env.db_url_config(address) if address else {"NAME": home / "steadychat.sqlite3"}
    )
    if not address.startswith("postgres"):
        pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON"
        options = {"transaction_mode": "IMMEDIATE", "timeout": 15, "init_command": pragmas}
        return config | {"ENGINE": "django.db.backends.sqlite3", "OPTIONS": options}
    ours = {
        # A short `reconnect_timeout` keeps the pool from backing off past the end of an outage.
        "pool": {
            "min_size": 2,
            "max_size": connections,
            "timeout": 4,
            "reconnect_timeout": 1,
        },
        "connect_timeout": 3,
        # A host that has vanished is given up after about 15 s, also in the middle of a query.
        "tcp_user_timeout": 15_000,
        "keepalives_idle": 5,
        "keepalives_interval": 2,
    }
    server_settings = {
        # A frozen process must not keep its locks for longer than its leases.
        "idle_in_transaction_session_timeout": f"{lease_seconds * 800:.0f}",
        "jit": "off",  # compiling a query takes longer than any of ours runs
    }
    return config | {
        "ENGINE": "chatproject.postgresql",
        "OPTIONS": ours | config.get("OPTIONS", {}),
        "SERVER_SETTINGS": server_settings,
    }


def journal_place(home: Path) -> str:
    """Where the operator has put the files, every machine can reach them, so the journal goes there too."""
    beside = env.text("STEADYCHAT_FILES", str(home)).rstrip("/")
    place = env.text("STEADYCHAT_JOURNAL", f"{beside}/journal")
    if not place.startswith("s3://"):
        return str(Path(place).expanduser().absolute())
    if not importlib.util.find_spec("boto3"):
        raise ImproperlyConfigured("STEADYCHAT_JOURNAL names a bucket, which needs the `s3` extra installed.")
    return place


def backup_folder() -> Path | None:
    if "://" in (place := env.text("STEADYCHAT_BACKUPS")):
        raise ImproperlyConfigured("STEADYCHAT_BACKUPS must be a folder.")
    return Path(place).expanduser().absolute() if place else None


def file_storage(home: Path) -> dict[str, Any]:
    place = env.text("STEADYCHAT_FILES", str(home / "files"))
    if not place.startswith("s3://"):
        options = {"location": place, "file_permissions_mode": 0o600, "directory_permissions_mode": 0o700}
        return {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": options}
    if not importlib.util.find_spec("storages"):
        raise ImproperlyConfigured("STEADYCHAT_FILES names a bucket, which needs the `s3` extra installed.")
    bucket, _, prefix = place.removeprefix("s3://").partition("/")
    options = {"bucket_name": bucket, "location": prefix.strip("/"), "max_memory_size": 2**20}
    return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
