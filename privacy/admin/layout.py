from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    """A `person` in the context is named under the title and in the breadcrumbs."""
    frame = admin.site.each_context(request) | {"title": title, "subtitle": context.get("person")}
    return render(request, f"admin/privacy/{template}.html", frame | context)
