import time

from django.db.models import F
from django.http import HttpRequest, HttpResponse, JsonResponse

from accounts.models import Installation
from chatproject.errors import error_response
from plumbing import database
from plumbing.errors import DiskFull
from plumbing.sqlite import rewrite

# Anyone may ask, so asking must not be a way to keep the database writing.
TRUST_SECONDS = 0.5
_wrote_at = -TRUST_SECONDS


def healthz(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "alive"})


def try_writing() -> None:
    Installation.objects.update(has_had_accounts=F("has_had_accounts"))


def readyz(request: HttpRequest) -> HttpResponse:
    """Ready means able to store a message, so it tries a write. A replica or a full disk would refuse it."""
    global _wrote_at
    if database.disk_is_full():
        return error_response(503, **DiskFull().as_json())
    # A rewrite of the file is a write too. Ours would end it, and a monitor asks every few seconds.
    if time.monotonic() - _wrote_at > TRUST_SECONDS and not rewrite.is_under_way():
        try_writing()
        _wrote_at = time.monotonic()
    return JsonResponse({"status": "ready"})
