from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account.views import password_change
from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import SetPasswordForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters

from accounts import counters, mail
from accounts.passwords import resets
from accounts.signed_in import user_of

View = Callable[..., HttpResponse]


class AddressForm(forms.Form):
    email = forms.EmailField(label=_("E-mail address"), widget=forms.EmailInput({"autocomplete": "email"}))


def unless_sso_only(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if settings.SSO_ONLY:
            raise Http404
        return view(request, **arguments)

    return guarded


@unless_sso_only
@login_required
def change_password(request: HttpRequest) -> HttpResponse:
    """Nobody gives themselves a first password, which would outlive their removal at the provider."""
    if not user_of(request).has_usable_password():
        raise Http404
    response: HttpResponse = password_change(request)
    return response


@unless_sso_only
def ask_for_link(request: HttpRequest) -> HttpResponse:
    form = AddressForm(request.POST if request.method == "POST" and mail.is_set_up() else None)
    if form.is_valid():
        address = form.cleaned_data["email"]
        if not counters.may_mail(request, address):
            return render(request, "429.html", status=429)
        resets.mail_links(request, address)
        messages.success(request, _("If an account has that address, a link is on its way."))
        return redirect("account_login")
    return render(request, "accounts/forgot_password.html", {"form": form, "can_mail": mail.is_set_up()})


@unless_sso_only
@sensitive_post_parameters()
def choose_password(request: HttpRequest) -> HttpResponse:
    if user := resets.owner_of(key := request.GET.get("key", "")):
        form = SetPasswordForm(user, request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return render(request, "accounts/choose_password.html", {"form": form, "owner": user})
        if resets.choose_password(key, form):
            messages.success(request, _("Your password is changed. Sign in with it."))
            return redirect("account_login")
    return render(request, "accounts/dead_link.html", status=404)
