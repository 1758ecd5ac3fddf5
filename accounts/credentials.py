"""What let a request in, in a form that can be checked again while its connection stays open."""

from collections.abc import Collection
from dataclasses import dataclass, field
from uuid import UUID

from django.utils import timezone

from accounts.models import BrowserSession, Token, User


@dataclass(frozen=True)
class Credential:
    user_id: UUID
    token_id: UUID | None = None
    session_key: str | None = field(default=None, repr=False)
    password: str | None = field(default=None, repr=False)  # its hash: changing it ends other sign-ins

    @classmethod
    def of_session(cls, user: User, session_key: str | None) -> "Credential":
        return cls(user.pk, session_key=session_key, password=user.password)


def is_bearer(authorization: str) -> bool:
    """Any other scheme is not for us, such as the Basic of a proxy in front."""
    return authorization.lower().startswith("bearer ")


def from_header(authorization: str) -> tuple[User, Credential] | None:
    digest = Token.hash(authorization.partition(" ")[2].strip())
    token = Token.objects.valid().filter(digest=digest).select_related("user").first()
    return (token.user, Credential(token.user_id, token.pk)) if token else None


def still_good(credentials: Collection[Credential]) -> set[Credential]:
    tokens = Token.objects.valid().filter(pk__in=[c.token_id for c in credentials if c.token_id])
    sessions = BrowserSession.objects.filter(
        pk__in=[c.session_key for c in credentials if c.session_key],
        expire_date__gt=timezone.now(),
        user__is_active=True,
    )
    return {Credential(user, token) for user, token in tokens.values_list("user", "pk")} | {
        Credential(user, session_key=key, password=password)
        for user, key, password in sessions.values_list("user", "pk", "user__password")
    }
