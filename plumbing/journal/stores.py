"""Where the journal's files are. A file appears whole, and never changes. Every failure is an `OSError`."""

import contextlib
import errno
import functools
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol


class Source(Protocol):
    def names(self, start: str) -> list[str]:
        """Those that sort after `start`, in any order."""

    def read(self, name: str) -> bytes: ...


class Store(Source, Protocol):
    def create(self, name: str, data: bytes) -> bool:
        """False if the name is taken. Of several processes or machines, exactly one gets it."""

    def delete(self, name: str) -> None: ...


def store_at(place: str) -> Store:
    return Bucket(place) if place.startswith("s3://") else Folder(Path(place))


class Folder:
    def __init__(self, path: Path) -> None:
        self._path = path

    def __str__(self) -> str:
        return str(self._path)

    def names(self, start: str) -> list[str]:
        try:
            names = [name for name in os.listdir(self._path) if name > start]  # noqa: PTH208 - much faster
        except FileNotFoundError:
            return []
        sync_folder(self._path)  # we may rely on a file whose writer has not got this far
        return names

    def read(self, name: str) -> bytes:
        return (self._path / name).read_bytes()

    def create(self, name: str, data: bytes) -> bool:
        if not self._path.is_dir():
            self._path.mkdir(mode=0o700, parents=True, exist_ok=True)
            sync_folder(self._path.parent)
        with tempfile.NamedTemporaryFile(dir=self._path, prefix=".draft-") as draft:
            draft.write(data)
            draft.flush()
            os.fchmod(draft.fileno(), 0o644)  # the server has to read what a command wrote as root
            os.fsync(draft.fileno())
            try:
                (self._path / name).hardlink_to(draft.name)
            except FileExistsError:
                return False
        sync_folder(self._path)
        return True

    def delete(self, name: str) -> None:
        (self._path / name).unlink(missing_ok=True)


def sync_folder(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno != errno.EINVAL:  # some network file systems have nothing to sync
            raise
    finally:
        os.close(descriptor)


class Bucket:
    def __init__(self, address: str) -> None:
        self._address = address
        self._bucket, _, prefix = address.removeprefix("s3://").partition("/")
        self._prefix = f"{prefix.strip('/')}/".lstrip("/")

    def __str__(self) -> str:
        return self._address

    def names(self, start: str) -> list[str]:
        with _client() as client:
            pages = client.get_paginator("list_objects_v2").paginate(
                Bucket=self._bucket, Prefix=self._prefix, StartAfter=self._prefix + start
            )
            keys = [each["Key"] for page in pages for each in page.get("Contents", [])]
        return [key.removeprefix(self._prefix) for key in keys]

    def read(self, name: str) -> bytes:
        with _client() as client:
            return bytes(client.get_object(Bucket=self._bucket, Key=self._prefix + name)["Body"].read())

    def create(self, name: str, data: bytes) -> bool:
        with _client() as client:
            try:
                client.put_object(Bucket=self._bucket, Key=self._prefix + name, Body=data, IfNoneMatch="*")
            except client.exceptions.ClientError as error:
                if error.response["Error"]["Code"] in ("PreconditionFailed", "ConditionalRequestConflict"):
                    return False
                raise
        return True

    def delete(self, name: str) -> None:
        with _client() as client:
            client.delete_object(Bucket=self._bucket, Key=self._prefix + name)


@contextlib.contextmanager
def _client() -> Iterator[Any]:
    from botocore.exceptions import BotoCoreError, ClientError  # only the `s3` extra has it

    try:
        yield _connect()
    except (BotoCoreError, ClientError) as error:
        raise OSError(errno.EIO, str(error).rstrip(".")) from None


@functools.cache
def _connect() -> Any:
    import boto3
    from botocore.config import Config

    config = Config(connect_timeout=3, read_timeout=10, retries={"mode": "standard", "max_attempts": 2})
    return boto3.Session().client("s3", config=config)
