from contextlib import suppress

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.debug import sensitive_post_parameters

from accounts import mail
from accounts.addresses.actions import send_link
from accounts.invitations import actions
from accounts.newcomers import InvitedAccountForm, sign_in_newcomer, wants_sso
from accounts.sso.pages import leave_for_provider


@sensitive_post_parameters()
def accept(request: HttpRequest) -> HttpResponse:
    if invitation := actions.find(request.GET.get("key", "")):
        if wants_sso(request):
            return leave_for_provider(request, invitation=str(invitation.pk))
        form = InvitedAccountForm(request.POST if request.method == "POST" else None)
        if invitation.email:
            del form.fields["email"]
        if not form.is_valid():
            return render(request, "accounts/invitation.html", {"form": form})
        if actions.accept(invitation, newcomer := form.save(commit=False)):
            if newcomer.unconfirmed_email and mail.is_set_up():
                with suppress(ValidationError):  # their settings show it as unconfirmed, and can send again
                    send_link(request, newcomer)
            return sign_in_newcomer(request, newcomer)
    return render(request, "accounts/dead_link.html", status=404)
