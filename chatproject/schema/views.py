"""Open to anyone: they describe the program, and hold nothing of this installation but its name."""

import functools
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe


@functools.cache
def _document() -> dict[str, Any]:
    from chatproject.schema.document import build  # most servers never need the generator

    return build()


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(_document())


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api_docs.html")
