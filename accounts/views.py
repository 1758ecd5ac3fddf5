from allauth.account.utils import perform_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from accounts import first_run


@never_cache
@sensitive_post_parameters()
def first_account(request: HttpRequest) -> HttpResponse:
    if not first_run.is_pending():
        return redirect("/")
    if not first_run.accepts(request.GET.get("key", "")):
        raise Http404
    form = first_run.FirstAccountForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        response: HttpResponse = perform_login(request, first_run.create_admin(form))
        return response
    return render(request, "accounts/first_run.html", {"form": form})
