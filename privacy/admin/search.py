"""The search for a name, and the erasure of what it found. By POST, so that the name is in no address."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts.models import User
from conversations.models import Conversation, Message
from privacy.admin.access import actor_of, requires
from privacy.admin.layout import page
from privacy.content import search
from privacy.erasure.content import erase_content
from privacy.errors import PrivacyError

SEARCH = "admin:conversations_conversation_search"


class NameForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("Name"), widget=forms.TextInput({"autocomplete": "off", "size": 40})
    )
    skip = forms.IntegerField(min_value=0, max_value=10**9, required=False)


class Ticked(forms.Form):
    messages = forms.ModelMultipleChoiceField(Message.with_tasks.only("pk"), required=False)
    titles = forms.ModelMultipleChoiceField(Conversation.objects.only("pk"), required=False)


@requires("privacy.read_content")
@sensitive_post_parameters()
def find(request: HttpRequest) -> HttpResponse:
    form, found = NameForm(request.POST if request.method == "POST" else None), {}
    if form.is_valid():
        try:
            skip = form.cleaned_data["skip"] or 0
            found = _results(search.search_name(actor_of(request), form.cleaned_data["name"], skip), skip)
        except PrivacyError as reason:
            form.add_error("name", str(reason))
    return page(request, "search", _("Search for a name"), form=form, **found)


def _results(hits: list[search.Hit], skip: int) -> dict[str, object]:
    authors = {
        user.pk: user for user in User.objects.filter(pk__in={hit.author for hit in hits if hit.author})
    }
    rows = [(hit, hit.author and authors.get(hit.author)) for hit in hits]
    return {
        "searched": True,
        "hits": rows,
        "at_limit": len(hits) == search.MOST_HITS,
        "shown": skip + len(hits),
    }


@requires("privacy.erase_content")
@require_POST
def erase_ticked(request: HttpRequest) -> HttpResponse:
    form = Ticked(request.POST)
    if not form.is_valid():
        messages.error(request, _("Nothing was erased: some of these are gone already. Search again."))
    elif not form.has_changed():
        messages.error(request, _("Nothing was erased, since nothing was ticked."))
    elif "confirmed" in request.POST:
        _erase(request, form)
    else:
        return page(request, "erase_content", _("Erase messages and titles"), ticked=form.cleaned_data)
    return redirect(SEARCH)


def _erase(request: HttpRequest, form: Ticked) -> None:
    ids = {name: [row.pk for row in rows] for name, rows in form.cleaned_data.items()}
    try:
        count = erase_content(actor_of(request), messages=ids["messages"], titles_of=ids["titles"])
    except PrivacyError as reason:
        messages.error(request, str(reason))
    else:
        erased = ngettext("%(count)d item was erased.", "%(count)d items were erased.", count)
        messages.success(request, erased % {"count": count})
