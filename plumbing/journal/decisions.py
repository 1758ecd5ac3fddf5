"""Declaring a kind of decision, and recording one."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, ParamSpec, cast, get_type_hints

import msgspec
from django.db import transaction

from plumbing.journal import sync
from plumbing.models import PendingDecision

P = ParamSpec("P")

ID_TIME_OR_CODE = re.compile(r"[A-Za-z0-9_.:+-]{0,200}")


@dataclass(frozen=True)
class Kind(Generic[P]):
    name: str
    always: bool

    def record(self, *args: P.args, **facts: P.kwargs) -> None:
        """Call it in the action's transaction, once the rows are locked. Give the facts by name."""
        if args:
            raise TypeError("The journal stores facts by name.")
        if sync.is_recorded.get() and not self.always:
            return
        stored = msgspec.json.decode(msgspec.json.encode(facts))
        if _holds_words(stored):
            raise ValueError(f"Nothing is ever erased from the journal, so {self.name} must hold no words.")
        PendingDecision.objects.create(kind=self.name, facts=stored)
        transaction.on_commit(sync.after_commit)


def decision(name: str, *, always: bool = False) -> Callable[[Callable[P, None]], Kind[P]]:
    """Registers the function that makes a decision again, in a database that was restored from before it.

    It runs in a transaction, asks about no permission or hold, and must accept that its rows are not there.
    Journals keep the name and the parameters' names for ever. A parameter that is added needs a default.
    With `always`, it is recorded even where it follows from another decision.
    """

    def register(replay: Callable[P, None]) -> Kind[P]:
        def replay_stored(facts: dict[str, Any]) -> None:
            types = get_type_hints(replay)
            typed = {fact: msgspec.convert(value, types[fact]) for fact, value in facts.items()}
            cast(Any, replay)(**typed)

        if sync.replays.setdefault(name, replay_stored) is not replay_stored:
            raise ValueError(f"There is a decision called {name} already.")
        return Kind(name, always)

    return register


def _holds_words(value: object) -> bool:
    if isinstance(value, dict):
        return _holds_words([*value, *value.values()])
    if isinstance(value, list):
        return any(map(_holds_words, value))
    return isinstance(value, str) and not ID_TIME_OR_CODE.fullmatch(value)
