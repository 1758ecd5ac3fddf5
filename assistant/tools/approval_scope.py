"""What an approval was given for."""

from collections.abc import Callable

from django.utils.crypto import salted_hmac

from assistant.catalog.available import AvailableModel
from plumbing.errors import DomainError
from streams.fold import Fold, Part
from streams.fold.tools import awaits_result

SCOPE = "approvalScope"  # in a reply's metadata

FindDestinations = Callable[[set[str]], list[object]]

_finders: list[FindDestinations] = []


def register_destinations(find: FindDestinations) -> None:
    """`find` is given tools' names, and says where calls to them go. It may read the database."""
    _finders.append(find)


def scope_of(chosen: AvailableModel, parts: list[Part]) -> str:
    """A digest of where an approval sends things: the servers of the reply's tools, and that of its model."""
    called = {part.get("toolName", "") for part in parts}
    servers = [server for find in _finders for server in find(called)]
    model = (chosen.provider.name, chosen.provider.options.base_url, chosen.provider.model)
    return salted_hmac(SCOPE, repr((model, servers)), algorithm="sha256").hexdigest()[:16]


def check_scope(model: AvailableModel, fold: Fold) -> None:
    """Whoever approves has agreed to the servers as they were when they were asked."""
    is_pending = any("approval" in part and awaits_result(part) for part in fold.parts)
    if is_pending and SCOPE in fold.metadata and fold.metadata[SCOPE] != scope_of(model, fold.parts):
        raise DomainError(
            "approval_withdrawn",
            "The server of the model or of a tool was changed while this waited for approval, "
            "so the call was not made.",
        )
