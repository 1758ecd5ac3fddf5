from typing import Any

from allauth.account.forms import LoginForm
from django import forms
from django.utils.translation import gettext as _

from accounts.models import ADDRESS_CHARACTERS


class SignInForm(LoginForm):
    """allauth takes what is typed for a user name, and `AccountAdapter.authenticate` looks it up."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        label = _("Username or e-mail address")
        self.fields["login"] = forms.CharField(label=label, max_length=ADDRESS_CHARACTERS)
