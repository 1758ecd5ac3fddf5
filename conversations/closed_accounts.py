"""Tells a browser whose drafts to delete. It may be signed out, so it asks by the ids that it has stored."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.views.decorators.http import require_safe

from accounts.models import User

MOST_IDS = 50


@require_safe
def closed_accounts(request: HttpRequest) -> HttpResponse:
    """An id is random, and one that never existed counts as closed, so guessing reveals nothing."""
    try:
        asked = {UUID(text) for text in request.GET.getlist("id")}
    except ValueError:
        return HttpResponseBadRequest("Each id must be a UUID.")
    if len(asked) > MOST_IDS:
        return HttpResponseBadRequest(f"Ask about at most {MOST_IDS} ids at once.")
    active = User.objects.filter(pk__in=asked, is_active=True).values_list("pk", flat=True)
    return JsonResponse({"closed": sorted(asked - set(active))})
