from functools import partial

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from privacy.admin.access import actor_of, on_a_user, requires
from privacy.admin.layout import page
from privacy.errors import PrivacyError
from privacy.holds import set_legal_hold, set_restriction

CHANGES = {
    "hold": (partial(set_legal_hold, on=True), _("The legal hold is in place.")),
    "release": (partial(set_legal_hold, on=False), _("The legal hold is lifted.")),
    "restrict": (partial(set_restriction, on=True), _("The restriction is in place.")),
    "unrestrict": (partial(set_restriction, on=False), _("The restriction is lifted.")),
}


@requires("privacy.hold_user")
@on_a_user
def holds(request: HttpRequest, user: User) -> HttpResponse:
    if request.method != "POST":
        return page(request, "holds", str(_("Legal hold and restriction")), person=user)
    if request.POST.get("change") not in CHANGES:
        raise BadRequest
    change, confirmation = CHANGES[str(request.POST["change"])]
    try:
        change(user.pk, actor_of(request))
        messages.success(request, confirmation)
    except PrivacyError as reason:
        messages.error(request, str(reason))
    return redirect(request.path)
