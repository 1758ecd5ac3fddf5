"""A real row for each of the admin's addresses to name."""

import re
from datetime import timedelta
from uuid import uuid4

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.utils import timezone


class AdminWorld:
    def __init__(self, world, provider):
        self._world = world
        owner, tomorrow = world.client.user, timezone.now() + timedelta(days=1)
        endpoint = _create("assistant.endpoint", name="own", protocol="openai", base_url=provider.url)
        unreachable = _create(
            "assistant.endpoint", name="down", protocol="openai", base_url="http://127.0.0.1:9"
        )
        request = _create("privacy.subjectrequest", kind="access")
        world.client.waiting(world.waiting)
        self._keys = {
            "accounts/user": owner.pk,
            "assistant/endpoint": endpoint.pk,
            "assistant/livereply": world.waiting["id"],
            "conversations/conversation": world.conversation,
            "privacy/subjectrequest": _create("privacy.case", request=request).pk,
        }
        self._fields = {
            "accounts/invitation": {"inviter": owner, "expires_at": tomorrow},
            "assistant/chatmodel": {"endpoint": unreachable, "name": "small"},
            "assistant/mcpserver": {"name": "own", "url": provider.url, "enabled": False},
            "assistant/providerfailure": {"code": "stalled"},
            "privacy/auditentry": {"action": "export", "channel": "admin"},
            "privacy/erasure": {"user_id": uuid4()},
            "privacy/readingpermit": {"reader": owner, "status": "waiting", "expires_at": tomorrow},
        }

    def url_of(self, page):
        return re.sub("{(.+?)}", lambda name: str(self._value(name[1], page)), page)

    def _value(self, name, page):
        match name:
            case "export":
                return self._world.export
            case "app_label":
                return "accounts"
            case "url":
                return "nowhere/"
            case "content_type_id":
                return ContentType.objects.get_for_model(self._world.client.user).pk
        return self._key("accounts/user" if page.startswith("/admin/r/") else "/".join(page.split("/")[2:4]))

    def _key(self, section):
        if section not in self._keys:
            self._keys[section] = _create(section.replace("/", "."), **self._fields.get(section, {})).pk
        return self._keys[section]


def _create(label, **fields):
    return apps.get_model(label).objects.get_or_create(**fields)[0]
