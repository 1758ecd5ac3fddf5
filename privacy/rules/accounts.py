"""Accounts, and what Django and allauth keep about them."""

from allauth.account.models import EmailAddress, EmailConfirmation
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType

from accounts.models import BrowserSession, Installation, Token, User
from privacy.registry import Impersonal, Personal

SECRET = "It would let its reader sign in."
REBUILT = "`migrate` makes them."

RULES = [
    Personal(
        model=User,
        holds="Your account",
        subject="pk",
        exported=(
            *("id", "username", "first_name", "last_name", "email"),
            *("is_active", "is_staff", "is_superuser", "date_joined", "last_login"),
        ),
        withheld={"password": SECRET, "username_key": "The user name in lower case."},
    ),
    Personal(
        model=User.groups.through,
        holds="The groups that you are in",
        subject="user",
        exported=("id", "user", "group"),
    ),
    Personal(
        model=User.user_permissions.through,
        holds="Permissions that were given to you",
        subject="user",
        exported=("id", "user", "permission"),
    ),
    Personal(
        model=EmailAddress,
        holds="Your e-mail addresses",
        subject="user",
        exported=("id", "user", "email", "verified", "primary"),
    ),
    Personal(
        model=EmailConfirmation,
        holds="Requests to confirm your e-mail address",
        subject="email_address__user",
        exported=("id", "email_address", "created", "sent"),
        withheld={"key": SECRET},
    ),
    Personal(
        model=BrowserSession,
        holds="Browsers in which you are signed in",
        subject="user",
        exported=("user", "expire_date"),
        withheld={"session_key": SECRET, "session_data": SECRET},
        stays_behind="They are signed with the old secret key.",
    ),
    Personal(
        model=Token,
        holds="Your API tokens",
        subject="user",
        exported=("id", "user", "name", "created_at"),
        withheld={"digest": "It is the hash of a secret."},
    ),
    Personal(
        model=LogEntry,
        holds="The administrators' log",
        subject="user",
        exported=(
            *("id", "action_time", "user", "content_type"),
            *("object_id", "object_repr", "action_flag", "change_message"),
        ),
    ),
    Impersonal(model=Installation, reason="Facts about the installation itself."),
    Impersonal(model=Group, reason="Only the group's name."),
    Impersonal(model=Group.permissions.through, reason="What a group may do."),
    Impersonal(model=Permission, reason="The list of permissions that exist.", stays_behind=REBUILT),
    Impersonal(model=ContentType, reason="The list of models.", stays_behind=REBUILT),
]
