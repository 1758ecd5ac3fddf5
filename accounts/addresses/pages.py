from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts import mail
from accounts.addresses import actions
from accounts.models import ADDRESS_CHARACTERS, User
from accounts.reauthentication import after_signing_in_again
from accounts.signed_in import user_of
from plumbing.errors import Invalid


class OwnAddressForm(forms.Form):
    email = forms.EmailField(
        label=_("E-mail address"),
        max_length=ADDRESS_CHARACTERS,
        required=False,
        help_text=_("Leave it empty to remove your address."),
        widget=forms.EmailInput({"autocomplete": "email"}),
    )


@after_signing_in_again("settings-address")
def change(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    initial = {"email": user.unconfirmed_email or user.email}
    form = OwnAddressForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        try:
            actions.change_address(request, user, form.cleaned_data["email"])
        except Invalid as error:
            form.add_error("email", error.message)
        else:
            messages.success(request, _outcome(user))
            return redirect("settings")
    return render(request, "settings/address.html", {"form": form, "can_mail": mail.is_set_up()})


def _outcome(user: User) -> str:
    if user.unconfirmed_email and mail.is_set_up():
        return gettext("To confirm the address, open the link that we sent to %s.") % user.unconfirmed_email
    if user.email or user.unconfirmed_email:
        return gettext("Your address is saved.")
    return gettext("Your address is removed.")


@login_required
def confirm(request: HttpRequest) -> HttpResponse:
    """It takes the account's sign-in too, or a mailbox's owner could be tricked into giving it away."""
    user, key = user_of(request), request.GET.get("key", "")
    problem = None
    try:
        if request.method == "POST" and actions.confirm_address(user, key):
            messages.success(request, _("Your address is confirmed."))
            return redirect("settings")
    except Invalid as error:
        problem = error.message
    works = actions.is_key_of(user, key)
    context = {"works": works, "problem": problem}
    return render(request, "settings/confirm_address.html", context, status=200 if works else 404)
