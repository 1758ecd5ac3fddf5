"""An audit entry's detail in plain words, with links to what it names."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.apps import apps
from django.contrib.auth.models import Group, Permission
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from plumbing.readable import in_words, label_for, render_value
from privacy.models import AuditEntry

FLAGS = {"is_staff": gettext_lazy("Staff status"), "is_superuser": gettext_lazy("Superuser status")}
OBSTACLES = {
    "hold": gettext_lazy("The account is under a legal hold."),
    "restriction": gettext_lazy("The account is restricted."),
    "superuser": gettext_lazy("Only a superuser can erase a superuser."),
    "last_admin": gettext_lazy("It is the last administrator."),
    "own_account": gettext_lazy("Nobody erases their own account in the admin."),
}
# By a word in the name of the route.
ROUTES = {
    "invitation": gettext_lazy("It came with an invitation."),
    "first": gettext_lazy("This is the first administrator."),
    "sso": gettext_lazy("It follows the single sign-on provider."),
}
LINKS = {
    "permit": ("privacy_readingpermit", gettext_lazy("The stated reason")),
    "case": ("privacy_subjectrequest", gettext_lazy("Request %(id)s")),
    "conversation": ("conversations_conversation", gettext_lazy("Conversation %(id)s")),
    "receipt": ("privacy_erasure", gettext_lazy("Receipt %(id)s")),
}


def describe(entry: AuditEntry) -> str:
    return format_html_join(" · ", "{}", ((phrase,) for phrase in _phrases(entry) if phrase))


def link_to(name: str, pk: object) -> str:
    page, label = LINKS[name]
    address = reverse(f"admin:{page}_change", args=[pk])
    return format_html('<a href="{}">{}</a>', address, label % {"id": str(pk)[:8]})


def _phrases(entry: AuditEntry) -> Iterator[object]:
    detail = dict(entry.detail)
    if "kind" in detail:
        yield f"{_name_of_model(detail.pop('kind'))} {detail.pop('row', '')[:8]}".strip()
    if detail.get("data", "").rpartition(".")[2] in detail:  # “Message 43371b00” says what it is
        del detail["data"]
    for name, value in sorted(detail.items()):
        yield _phrase(name, value, is_of_a_group=not (entry.subject_id or entry.subject_receipt))


def _phrase(name: str, value: Any, *, is_of_a_group: bool) -> object:
    match name:
        case _ if name in LINKS:
            return link_to(name, value)
        case "flags":
            return ", ".join(str(FLAGS[flag]) for flag in value)
        case "group":
            group = Group.objects.filter(pk=value).first() or _("(deleted)")
            phrase = (
                _("For everyone in the group “%s”") if is_of_a_group else _("Membership of the group “%s”")
            )
            return phrase % group
        case "permissions":
            return "; ".join(_names_of_permissions(value))
        case "obstacle":
            return OBSTACLES.get(value)
        case "route":
            return next((sentence for word, sentence in ROUTES.items() if word in value), "")
        case "made_at":
            return _("The backup is from %s.") % in_words(datetime.fromisoformat(value))
        case "replayed":
            return _("Decisions applied from the journal: %s") % value
        case "names":
            return _("Number of names: %s") % value
        case "data":
            return _name_of_model(value)
        case "export" | "message":
            return f"{label_for(name)} {value[:8]}"
    return format_html("{}: {}", label_for(name), render_value(value))


def _name_of_model(label: str) -> str:
    try:
        name = str(apps.get_model(label)._meta.verbose_name)
    except (LookupError, ValueError):
        return label_for(label.rpartition(".")[2])
    return name[:1].upper() + name[1:]


def _names_of_permissions(codes: list[str]) -> list[str]:
    found = Permission.objects.filter(codename__in=[code.partition(".")[2] for code in codes])
    rows = found.values_list("content_type__app_label", "codename", "name")
    names = {f"{app}.{codename}": name for app, codename, name in rows}
    return [names.get(code) or label_for(code.partition(".")[2]) for code in codes]
