from allauth.account import views as allauth
from allauth.account.decorators import reauthentication_required
from django.contrib.auth.decorators import login_required
from django.urls import include, path
from django.views.generic import RedirectView

from accounts import views
from accounts.invitations import pages as invitations
from accounts.passwords import pages as passwords
from accounts.sso import pages as sso

PASSWORD_PAGES = [
    ("change", allauth.password_change, "account_change_password"),
    ("set", login_required(reauthentication_required(allauth.password_set)), "account_set_password"),
    ("forgot", passwords.ask_for_link, "forgot-password"),
    ("choose", passwords.choose_password, "choose-password"),
]

urlpatterns = [
    path("", include("accounts.tokens.urls")),
    path("accounts/first-run/", views.first_account, name="first-run"),
    path("accounts/invitation/", invitations.accept, name="invitation"),
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/signup/", allauth.signup, name="account_signup"),
    path("accounts/reauthenticate/", allauth.reauthenticate, name="account_reauthenticate"),
    *(
        path(f"accounts/password/{step}/", passwords.unless_sso_only(view), name=name)
        for step, view, name in PASSWORD_PAGES
    ),
    path("accounts/two-factor/", include("accounts.two_factor_urls")),
    path("accounts/sso/", sso.sign_in, name="sso-sign-in"),
    path("accounts/sso/callback/", sso.callback, name="sso-callback"),
    path("accounts/sso/confirm/", sso.confirm, name="sso-confirm"),
    path("accounts/sso/connection/", sso.connection, name="sso-connection"),
    # These come ahead of the admin's own.
    path("admin/login/", views.admin_login),
    path("admin/password_change/", RedirectView.as_view(pattern_name="account_change_password")),
]
