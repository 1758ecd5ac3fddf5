from allauth.account import views as allauth
from allauth.account.decorators import secure_admin_login
from django.urls import include, path
from django.views.generic import RedirectView

from accounts import pages
from accounts.addresses import pages as addresses
from accounts.invitations import pages as invitations
from accounts.passwords import pages as passwords
from accounts.sso import pages as sso

urlpatterns = [
    path("", include("accounts.tokens.urls")),
    path("settings/email/", addresses.change, name="settings-address"),
    path("settings/email/confirm/", addresses.confirm, name="confirm-address"),
    path("accounts/first-run/", pages.first_account, name="first-run"),
    path("accounts/invitation/", invitations.accept, name="invitation"),
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/signup/", allauth.signup, name="account_signup"),
    path("accounts/reauthenticate/", allauth.reauthenticate, name="account_reauthenticate"),
    path("accounts/password/change/", passwords.change_password, name="account_change_password"),
    path("accounts/password/forgot/", passwords.ask_for_link, name="forgot-password"),
    path("accounts/password/choose/", passwords.choose_password, name="choose-password"),
    path("accounts/two-factor/", include("accounts.two_factor_urls")),
    path("accounts/sso/", sso.sign_in, name="sso-sign-in"),
    path("accounts/sso/callback/", sso.callback, name="sso-callback"),
    path("accounts/sso/confirm/", sso.confirm, name="sso-confirm"),
    path("accounts/sso/connection/", sso.connection, name="sso-connection"),
    # Ahead of the admin's own forms, which ask for no code and count no attempts.
    path("admin/login/", secure_admin_login(RedirectView.as_view(pattern_name="admin:index"))),
    path("admin/password_change/", RedirectView.as_view(pattern_name="account_change_password")),
]
