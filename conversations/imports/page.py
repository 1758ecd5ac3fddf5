import msgspec
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_GET

from conversations.imports import limits
from conversations.imports.queue import UNFINISHED
from conversations.imports.summary import Summary
from conversations.models import Import

SHOWN = 5


@require_GET
@login_required
@ensure_csrf_cookie
def import_page(request: HttpRequest) -> HttpResponse:
    jobs = Import.objects.filter(user=request.user.pk).order_by("-created_at")[:SHOWN]
    context = {
        "imports": [(job, msgspec.convert(job.summary, Summary)) for job in jobs],
        "under_way": any(job.status in UNFINISHED for job in jobs[:1]),
        "most_bytes": limits.UPLOAD_BYTES,
        "most_gib": limits.UPLOAD_BYTES // limits.GIB,
    }
    return render(request, "settings/import.html", context)
