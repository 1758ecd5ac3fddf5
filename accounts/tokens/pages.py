from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.shown_once import redirect_with_secret, render_with_secret
from accounts.signed_in import user_of
from accounts.tokens.actions import (
    MOST_DAYS,
    MOST_TOKENS,
    NAME_CHARACTERS,
    USUAL_DAYS,
    make_token,
    revoke_token,
)
from plumbing.errors import DomainError


class TokenForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=NAME_CHARACTERS, help_text=_("What will use it."))
    days = forms.IntegerField(
        label=_("Days until it expires"), min_value=1, max_value=MOST_DAYS, initial=USUAL_DAYS
    )


@login_required
def tokens(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return redirect_with_secret(request, make_token(user, **form.cleaned_data)[1])
        except DomainError as error:
            form.add_error(None, error.message)
    listed = user.tokens.order_by("-created_at")
    context = {"form": form, "tokens": listed, "most": MOST_TOKENS}
    return render_with_secret(request, "settings/tokens.html", context)


@require_POST
@login_required(redirect_field_name=None)
def revoke(request: HttpRequest, token: UUID) -> HttpResponse:
    if revoke_token(user_of(request), token):
        messages.success(request, _("The token is revoked."))
    return redirect("settings-tokens")
