from importlib import import_module

from django.apps import apps
from django.contrib import admin

from accounts.admin import invitations as invitations
from accounts.admin.users import UserAdmin as UserAdmin

# allauth's own pages would let staff attach their identity, or their authenticator, to anyone's account.
for label in ("mfa", "socialaccount"):
    import_module(f"allauth.{label}.admin")
    admin.site.unregister(list(apps.get_app_config(label).get_models()))
