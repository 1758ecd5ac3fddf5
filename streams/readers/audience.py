"""Who is connected to this process, and whether they still may be."""

import asyncio
import contextlib
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol
from uuid import UUID

from plumbing import database
from plumbing.errors import TooMany
from streams import limits, metrics
from streams.bus.notices import Event
from streams.conf import hook

POLL_SECONDS = 1


class Credential(Hashable, Protocol):
    """A sign-in or a token, which can end while its connection is still open."""

    @property
    def user_id(self) -> Any: ...


@dataclass(eq=False)
class Viewer:
    """One socket or event stream."""

    credential: Credential
    on_signed_out: Callable[[], object]
    on_event: Callable[[str], None] = lambda _: None
    # For each stream that it reads, what to call when it no longer may.
    watching: dict[UUID, Callable[[], object]] = field(default_factory=dict)


class Audience:
    def __init__(self) -> None:
        self.recheck = asyncio.Event()
        self._viewers: dict[str, set[Viewer]] = {}

    def check_room(self, credential: Credential) -> None:
        if len(self._viewers.get(str(credential.user_id), ())) >= limits.CONNECTIONS_PER_USER:
            raise TooMany(f"You have {limits.CONNECTIONS_PER_USER} sockets and event streams open already.")

    @contextlib.contextmanager
    def admitting(self, viewer: Viewer) -> Iterator[None]:
        self.check_room(viewer.credential)
        user = str(viewer.credential.user_id)
        self._viewers.setdefault(user, set()).add(viewer)
        try:
            with metrics.VIEWERS.track_inprogress():
                yield
        finally:
            self._viewers[user].remove(viewer)
            if not self._viewers[user]:
                del self._viewers[user]

    def deliver(self, event: Event) -> None:
        for user in event.users:
            for viewer in self._viewers.get(user, ()):
                viewer.on_event(event.text)

    def tell_everyone(self, text: str) -> None:
        self.deliver(Event(list(self._viewers), text))

    async def poll(self) -> None:
        """Asks once for everyone, so that access ends in time even if no notice says so."""
        viewers = [viewer for of_user in self._viewers.values() for viewer in of_user]
        if not viewers:
            return
        watches = [
            ((viewer.credential.user_id, stream), revoke)
            for viewer in viewers
            for stream, revoke in viewer.watching.items()
        ]
        signed_in = await database.reads.run(hook("credentials"), {viewer.credential for viewer in viewers})
        for viewer in viewers:
            if viewer.credential not in signed_in:
                viewer.on_signed_out()
        allowed = await database.reads.run(hook("access"), {pair for pair, _ in watches}) if watches else ()
        for pair, revoke in watches:
            if pair not in allowed:
                revoke()
