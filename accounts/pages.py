from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from accounts import first_run
from accounts.newcomers import FirstAccountForm, sign_in_newcomer, wants_sso
from accounts.sso.pages import leave_for_provider


@never_cache
@sensitive_post_parameters()
def first_account(request: HttpRequest) -> HttpResponse:
    if not first_run.link_works():
        return redirect("/")
    if not first_run.accepts(request.GET.get("key", "")):
        raise Http404
    if wants_sso(request):
        return leave_for_provider(request, first=True)
    form = FirstAccountForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return sign_in_newcomer(request, first_run.create_admin(form.save(commit=False)))
    return render(request, "accounts/first_run.html", {"form": form})
