"""The settings pages for instructions and assistants."""

from collections.abc import Callable
from functools import wraps
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.forms import model_to_dict
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.models import User
from assistant.actions import instructions
from assistant.catalog import assistants
from assistant.catalog.assistant_reader import Reader
from assistant.models import Preferences
from assistant.pages.forms import ActionForm, AssistantForm, PreferencesForm
from conversations import deleting
from conversations.sources.api import SourcedReplySerializer
from plumbing.errors import Forbidden, NotFound

View = Callable[..., HttpResponse]

REPLIES_PER_PAGE = 20


def page(view: View) -> View:
    """Hands the view its user. A page that is not for them does not exist."""

    @wraps(view)
    def for_user(request: HttpRequest, **arguments: UUID) -> HttpResponse:
        try:
            return view(request, request.user, **arguments)
        except (NotFound, Forbidden):
            raise Http404 from None

    return never_cache(login_required(for_user))


@page
def personal_instructions(request: HttpRequest, user: User) -> HttpResponse:
    before = Preferences.of(user.pk)
    form = PreferencesForm(_posted(request), initial=model_to_dict(before))
    if form.submit(instructions.update_preferences, user):
        is_cleared = before.instructions and not form.cleaned_data["instructions"]
        news = _("Your instructions are deleted.") if is_cleared else _("Your instructions are saved.")
        messages.success(request, news)
        return (is_cleared and _to_replies(user, user.pk)) or redirect("settings-instructions")
    return render(request, "settings/instructions.html", {"form": form})


@page
def assistant_list(request: HttpRequest, user: User) -> HttpResponse:
    saved = assistants.visible_assistants(user.pk).select_related("owner")
    described = sorted(map(Reader(user).describe, saved), key=lambda each: each["name"].casefold())
    context = {
        "own": [each for each in described if each["mine"]],
        "shared": [each for each in described if not each["mine"]],
    }
    return render(request, "settings/assistants.html", context)


@page
def new_assistant(request: HttpRequest, user: User) -> HttpResponse:
    form = AssistantForm(Reader(user), _posted(request))
    if form.submit(instructions.create_assistant, user):
        return _back_to_list(request, _("The assistant is saved. Pick it where you pick a model."))
    return render(request, "settings/assistant_form.html", {"form": form})


@page
def assistant_detail(request: HttpRequest, user: User, assistant: UUID) -> HttpResponse:
    reader = Reader(user)
    described = reader.describe(assistants.visible_assistant(user.pk, assistant))
    if not described["mine"]:
        return render(request, "settings/assistant_shared.html", {"assistant": described})
    form = AssistantForm(reader, _posted(request), described | {"model": described["model_key"]})
    if form.submit(instructions.update_assistant, user, assistant):
        return _back_to_list(request, _("The assistant is saved."))
    return render(request, "settings/assistant_form.html", {"form": form, "assistant": described})


@page
def delete_assistant(request: HttpRequest, user: User, assistant: UUID) -> HttpResponse:
    described = Reader(user).describe(assistants.own_assistant(user.pk, assistant))
    form = ActionForm(_posted(request))
    if form.submit(instructions.delete_assistant, user, assistant):
        messages.success(request, _("The assistant is deleted."))
        return _to_replies(user, assistant) or redirect("settings-assistants")
    return render(request, "settings/assistant_delete.html", {"form": form, "assistant": described})


@page
def derived_replies(request: HttpRequest, user: User, source: UUID) -> HttpResponse:
    """The user's replies that drew on instructions which they have just deleted."""
    if source == user.pk and Preferences.of(user.pk).instructions:  # an old tab, and new instructions
        return redirect("settings-instructions")
    if request.method == "POST" and not user.is_preserved:
        deleting.delete_derived(user, [source])
        return redirect(request.path)
    replies = deleting.derived_from(user, [source]).select_related("author", "conversation__title_author")
    listed = Paginator(replies.prefetch_related("sources").order_by("-created_at", "pk"), REPLIES_PER_PAGE)
    shown = listed.get_page(request.GET.get("page"))
    described = SourcedReplySerializer(list(shown), many=True, context={"reader": user.pk}).data
    return render(request, "settings/derived_replies.html", {"page": shown, "replies": described})


def _to_replies(user: User, source: UUID) -> HttpResponse | None:
    has_any = deleting.derived_from(user, [source]).exists()
    return redirect("settings-derived-replies", source) if has_any else None


def _posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def _back_to_list(request: HttpRequest, news: str) -> HttpResponse:
    messages.success(request, news)
    return redirect("settings-assistants")
