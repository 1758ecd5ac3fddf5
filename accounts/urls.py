from allauth.account import views as allauth
from django.urls import include, path

from accounts import views

# Only those of allauth's pages that work without e-mail.
urlpatterns = [
    path("", include("accounts.tokens.urls")),
    path("accounts/first-run/", views.first_account, name="first-run"),
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/signup/", allauth.signup, name="account_signup"),
    path("accounts/reauthenticate/", allauth.reauthenticate, name="account_reauthenticate"),
    path("accounts/password/change/", allauth.password_change, name="account_change_password"),
    path("accounts/password/set/", allauth.password_set, name="account_set_password"),
]
