"""Events ride on the sockets beside the streams. They are not kept: a client that missed some reloads."""

import json
from collections.abc import Iterable

from django.core.serializers.json import DjangoJSONEncoder

from streams.bus import bus
from streams.bus.notices import AccessChanged, Event


def _encode(name: str, **fields: object) -> str:
    return json.dumps({"type": "event", "event": name, **fields}, cls=DjangoJSONEncoder)


RESYNC = _encode("resync", conversation=None)


def send_event(users: Iterable[object], name: str, **fields: object) -> None:
    """Tells every socket of these users, once the current transaction has committed."""
    bus.publish_on_commit(Event([str(user) for user in users], _encode(name, **fields)))


def access_changed() -> None:
    """Makes every process check its viewers now, instead of at its next poll."""
    bus.publish_on_commit(AccessChanged())
