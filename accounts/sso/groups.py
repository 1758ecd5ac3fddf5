from typing import Any

import structlog
from django.contrib.auth.models import Group
from django.db import transaction

from accounts.models import User
from accounts.sso import entra
from accounts.sso.config import configured

logger = structlog.get_logger(__name__)


def memberships_of(claims: dict[str, Any], discovery: dict[str, Any], access_token: str) -> dict[str, bool]:
    """Whether the user is in each of the provider's groups that are mapped, as far as that is known."""
    name, mapped = configured().groups_claim, {theirs for theirs, _ in configured().groups}
    if not _is_withheld(claims, name):
        claimed = _claimed(claims, name)
        return {group: group in claimed for group in mapped}
    known = entra.check_groups(mapped, discovery, access_token)
    if unknown := mapped - known.keys():
        logger.warning("sso_groups_unknown", groups=sorted(unknown))
    return known


@transaction.atomic
def map_groups(user: User, memberships: dict[str, bool]) -> None:
    """Groups that the mapping does not name are left as they are, and so are those that are in doubt."""
    pairs = configured().groups
    mapped = {ours for _, ours in pairs}
    granted = {ours for theirs, ours in pairs if memberships.get(theirs)}
    in_doubt = {ours for theirs, ours in pairs if theirs not in memberships}
    user.groups.remove(*user.groups.filter(name__in=mapped - granted - in_doubt))
    user.groups.add(*(Group.objects.get_or_create(name=name)[0] for name in sorted(granted)))


def remove_mapped_groups(user: User) -> None:
    map_groups(user, {theirs: False for theirs, _ in configured().groups})


def _is_withheld(claims: dict[str, Any], name: str) -> bool:
    """Whether the provider says that it has the claim, and did not send it. A claim that is merely
    missing means no groups."""
    if name in claims:
        return False
    return name in (claims.get("_claim_names") or {}) or (name == "groups" and bool(claims.get("hasgroups")))


def _claimed(claims: Any, name: str) -> list[Any]:
    """A name with dots is a claim of its own, such as a URL, or else a path into one."""
    for step in [name] if name in claims else name.split("."):
        claims = claims.get(step) if isinstance(claims, dict) else None
    return claims if isinstance(claims, list) else [claims]
