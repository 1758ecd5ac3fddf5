"""The buttons on a provider's page."""

from collections.abc import Callable
from functools import wraps
from uuid import UUID

from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from assistant.admin import discovery, trial
from assistant.admin.layout import page
from assistant.models import ChatModel, Endpoint
from providers.base import ProviderError

MOST_TRIED = 10

Action = Callable[[HttpRequest, Endpoint], HttpResponse]


def button(*permissions: str) -> Callable[[Action], Callable[..., HttpResponse]]:
    """Gives the action the provider whose id is in the address, and shows its failure there."""

    def decorate(action: Action) -> Callable[..., HttpResponse]:
        @wraps(action)
        def view(request: HttpRequest, pk: UUID) -> HttpResponse:
            try:
                return action(request, endpoint := get_object_or_404(Endpoint, pk=pk))
            except ProviderError as error:
                messages.error(request, error.message)
                return _back_to(endpoint)

        permitted = permission_required(("assistant.change_endpoint", *permissions), raise_exception=True)
        return admin.site.admin_view(permitted(require_POST(view)))

    return decorate


def welcome(request: HttpRequest, endpoint: Endpoint) -> HttpResponse:
    messages.success(request, "The provider was added. Now discover its models, and then test them.")
    return _back_to(endpoint)


@button()
def test_connection(request: HttpRequest, endpoint: Endpoint) -> HttpResponse:
    known = endpoint.chat_models.order_by("name")
    models = list(known.filter(enabled=True)[:MOST_TRIED]) or list(known[:1])
    if models:
        trial.try_models(request, models)
    else:
        listed = _models(discovery.offered_by(endpoint))
        advice = "Add one and test again, since only a call shows that the key works."
        messages.warning(request, f"The provider lists {listed}, but none was called. {advice}")
    if known.filter(enabled=True).count() > MOST_TRIED:
        messages.warning(
            request, f"Only the first {MOST_TRIED} were tried. Test the others on their own pages."
        )
    return _back_to(endpoint)


@button("assistant.add_chatmodel")
def discover(request: HttpRequest, endpoint: Endpoint) -> HttpResponse:
    offered = discovery.offered_by(endpoint)
    new = discovery.new_among(offered, endpoint)
    counts = {"offered": len(offered), "new": len(new)}
    return page(
        request, "discover", "Discover models", endpoint=endpoint, names=new[: discovery.MOST_NAMES], **counts
    )


@button("assistant.add_chatmodel")
@transaction.atomic
def add_models(request: HttpRequest, endpoint: Endpoint) -> HttpResponse:
    if not (added := discovery.add(request.POST.getlist("names"), endpoint)):
        messages.warning(request, "No model was added.")
        return _back_to(endpoint)
    for model in added:
        admin.site.get_model_admin(ChatModel).log_addition(request, model, [{"added": {}}])
    messages.success(
        request, f"Added {_models(added)}. To offer one, enter its prices or tick “Free”, and tick “Enabled”."
    )
    return redirect(
        reverse("admin:assistant_chatmodel_changelist", query={"endpoint__id__exact": str(endpoint.pk)})
    )


def _models(models: list[str] | list[ChatModel]) -> str:
    return f"{len(models)} model{pluralize(models)}"


def _back_to(endpoint: Endpoint) -> HttpResponse:
    return redirect("admin:assistant_endpoint_change", endpoint.pk)
