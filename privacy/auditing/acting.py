"""Who is acting right now, for a signal's receiver, which is given no request."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

from asgiref.sync import iscoroutinefunction
from django.http import HttpRequest
from django.utils.decorators import sync_and_async_middleware

from accounts.models import User
from plumbing.journal.sync import is_recorded
from privacy.audit import Actor
from privacy.models import Channel

_current: ContextVar[HttpRequest | Actor | None] = ContextVar("acting", default=None)


@contextlib.contextmanager
def acting(who: HttpRequest | Actor | None) -> Iterator[None]:
    token = _current.set(who)
    try:
        yield
    finally:
        _current.reset(token)


@sync_and_async_middleware
def remember_request(get_response: Callable[[HttpRequest], Any]) -> Callable[[HttpRequest], Any]:
    def respond(request: HttpRequest) -> Any:
        with acting(request):
            return get_response(request)

    async def respond_async(request: HttpRequest) -> Any:
        with acting(request):
            return await get_response(request)

    return respond_async if iscoroutinefunction(get_response) else respond


def current_actor() -> Actor | None:
    """Outside the admin, a request changes permissions only by a rule, such as an invitation's groups."""
    if is_recorded.get():  # a replay of the journal brings its own entries
        return None
    who = _current.get()
    if not isinstance(who, HttpRequest):
        return who
    if current_route().startswith("admin:") and isinstance(who.user, User):
        return Actor(Channel.ADMIN, who.user)
    return Actor(Channel.WORKER)


def current_route() -> str:
    who = _current.get()
    return who.resolver_match.view_name if isinstance(who, HttpRequest) and who.resolver_match else ""
