from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from accounts import mail
from accounts.invitations import actions
from accounts.links import secret_link
from accounts.models import ADDRESS_CHARACTERS, Invitation
from accounts.shown_once import redirect_with_secret, render_with_secret
from accounts.signed_in import user_of


class InvitationForm(forms.Form):
    email = forms.EmailField(
        label=_("E-mail address (optional)"), max_length=ADDRESS_CHARACTERS, required=False
    )
    send = forms.BooleanField(label=_("Send the link to that address"), required=False, initial=True)
    days = forms.IntegerField(
        label=_("Days until it expires"), min_value=1, max_value=actions.MOST_DAYS, initial=actions.USUAL_DAYS
    )
    groups = forms.ModelMultipleChoiceField(
        Group.objects.order_by("name"), label=_("Groups"), required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        if not mail.is_set_up():
            del self.fields["send"]
        if not (request.user.is_superuser and Group.objects.exists()):
            del self.fields["groups"]


@admin.register(Invitation)
class InvitationAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ("created_at", "email", "inviter", "expires_at")
    fields = readonly_fields = ("email", "groups", "inviter", "expires_at")
    ordering = ("-created_at",)

    def has_change_permission(self, request: HttpRequest, obj: Invitation | None = None) -> bool:
        return False

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = InvitationForm(request)
        if form.is_valid():
            return redirect_with_secret(request, self._invite(request, **form.cleaned_data))
        context = self.admin_site.each_context(request) | {"title": _("Invite someone"), "form": form}
        return render_with_secret(request, "admin/accounts/invite.html", context)

    def _invite(self, request: HttpRequest, send: bool = False, **wanted: Any) -> str:
        invitation, key = actions.invite(user_of(request), **wanted)
        self.log_addition(request, invitation, [{"added": {}}])
        link = secret_link(request, "invitation", key)
        if send and invitation.email:
            if mail.send(mail.compose("invitation", invitation.email, invitation=invitation, link=link)):
                messages.success(request, _("The e-mail is sent."))
            else:
                messages.error(
                    request, _("The mail server did not take the e-mail. Pass the link on yourself.")
                )
        return link
