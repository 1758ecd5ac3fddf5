"""The part of an export that anyone can read: pages that need no network and run no script."""

import contextlib
import zipfile
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from accounts.models import User
from plumbing.privacy_registry import Page, Row, personal_rules
from privacy.export.tables import tables

Counted = Callable[[Generator[Any, None, None]], Iterator[Any]]
Uploads = dict[str, Row]  # by id

SLOT = "<!-- body -->"


def write(
    archive: zipfile.ZipFile, user: UUID, manifest: dict[str, Any], counted: Counted, uploads: Uploads
) -> None:
    styles = SafeString(Path(str(finders.find("readable.css"))).read_text())
    frame = {"site_name": settings.SITE_NAME, "styles": styles}
    files = {pk: f"../{upload['path']}" for pk, upload in uploads.items() if upload["path"]}
    counts, sections = {}, []
    for rule, file in zip(personal_rules(), manifest["files"], strict=True):
        counts[rule.name] = file["rows"]
        if rule.pages:
            numbered = enumerate(counted(rule.pages(user, files)), 1)
            links = [
                _write_page(archive, f"{rule.name}/{number}.html", page, frame) for number, page in numbered
            ]
            sections.append({"rule": rule, "links": links[::-1]})
    context = {
        "manifest": manifest,
        "account": User.objects.get(pk=user),
        "sections": sections,
        "uploads": {upload["file"]: upload for upload in uploads.values()}.values(),
        "tables": list(tables(user, counts)),
    }
    archive.writestr("index.html", render_to_string("privacy/export/index.html", frame | context))


def _write_page(archive: zipfile.ZipFile, path: str, page: Page, frame: dict[str, Any]) -> dict[str, Any]:
    """Returns its line in the overview. The body may be too long to render at once."""
    before, after = render_to_string("privacy/export/page.html", frame | {"page": page}).split(SLOT)
    with archive.open(path, "w", force_zip64=True) as entry, contextlib.closing(page.body) as body:
        entry.write(before.encode())
        for html in body:
            entry.write(html.encode())
        entry.write(after.encode())
    return {"path": path, "title": page.title, "date": page.date, "month": f"{page.date:%B %Y}"}
