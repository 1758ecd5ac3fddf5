"""Entra leaves the groups out of a token when there are over 200. Microsoft Graph still knows them."""

import re
from collections.abc import Collection
from typing import Any

import structlog
from allauth.socialaccount.adapter import get_adapter

logger = structlog.get_logger(__name__)

USERINFO_PATH, CHECK_PATH = "/oidc/userinfo", "/v1.0/me/checkMemberGroups"
OBJECT_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
IDS_PER_REQUEST = 20  # Graph's limit


def check_groups(groups: Collection[str], discovery: dict[str, Any], access_token: str) -> dict[str, bool]:
    """Whether the user is in each group. It leaves out those that Graph did not answer for.

    Graph also serves Entra's UserInfo, so the token goes to no host that has not had it already.
    """
    userinfo = discovery.get("userinfo_endpoint", "")
    if not userinfo.endswith(USERINFO_PATH):
        return {}
    url = userinfo.removesuffix(USERINFO_PATH) + CHECK_PATH
    ids = sorted(filter(OBJECT_ID.fullmatch, groups))  # one name among them would fail the whole request
    answers: dict[str, bool] = {}
    try:
        for start in range(0, len(ids), IDS_PER_REQUEST):
            answers |= _ask(url, ids[start : start + IDS_PER_REQUEST], access_token)
    except (OSError, ValueError, KeyError, TypeError) as error:  # `requests` raises kinds of OSError
        status = getattr(getattr(error, "response", None), "status_code", None)
        logger.warning("sso_graph_failed", error=type(error).__name__, status=status)
    return answers


def _ask(url: str, ids: list[str], access_token: str) -> dict[str, bool]:
    with get_adapter().get_requests_session() as session:
        headers = {"Authorization": f"Bearer {access_token}"}
        response = session.post(url, json={"groupIds": ids}, headers=headers, allow_redirects=False)
    response.raise_for_status()
    member_of = response.json()["value"]
    return {group: group in member_of for group in ids}
