"""Accounts, and what Django and allauth keep about them."""

from datetime import timedelta
from uuid import UUID

from allauth.account.models import EmailAddress, EmailConfirmation
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType
from django.db.models import Q
from django.utils import timezone

from accounts import counters, restriction, two_factor
from accounts.models import BrowserSession, Counter, Installation, Invitation, SignIn, Token, User
from plumbing.database import delete_in_turns
from plumbing.privacy_registry import (
    NOT_PROSE,
    Impersonal,
    Personal,
    Retention,
    Row,
    Stage,
    emptying,
    register,
)

SECRET = "It would let its reader sign in."
OF_THE_ACCOUNT = "It describes the account itself, which staff find in the list of users."
SIGN_IN_DAYS = 90


def _logged_about(user: UUID) -> Q:
    return Q(content_type__app_label="accounts", content_type__model="user", object_id=str(user))


def _without_others(entry: Row, user: UUID) -> Row:
    """An entry names two people: the administrator, and perhaps the user whom they changed."""
    if entry["user"] != user:
        entry["user"] = None
    if entry["content_type__model"] == "user" and entry["object_id"] != str(user):
        entry |= {"object_id": None, "object_repr": None}
    return entry


def _change_in_words(entry: Row) -> str:
    logged = LogEntry(action_flag=entry["action_flag"], change_message=entry["change_message"])
    return logged.get_change_message() or str(logged.get_action_flag_display())


def _sent_to(user: UUID) -> Q:
    addresses = User.objects.filter(pk=user).exclude(email="").values_list("email", flat=True)
    return Q(email__in=[address.lower() for address in addresses])


def _own_side(invitation: Row, user: UUID) -> Row:
    """An invitation names two people too."""
    return invitation | {"email" if invitation["inviter"] == user else "inviter": None}


def _expire_invitations() -> None:
    unused = Invitation.objects.filter(expires_at__lte=timezone.now())
    delete_in_turns(unused.exclude(inviter__in=User.objects.preserved()))


def _expire_sign_ins() -> None:
    old = SignIn.objects.filter(at__lt=timezone.now() - timedelta(days=SIGN_IN_DAYS))
    delete_in_turns(old.exclude(user__in=User.objects.preserved()))


def _delete_account(user: UUID) -> None:
    for account in User.objects.filter(pk=user):
        counters.forget(account)
        account.delete()


def _unreadable_secrets() -> str:
    names = ", ".join(two_factor.locked_out())
    return names and f"Two-factor codes need the old secret key. Run `reset_two_factor` for: {names}."


register(
    Personal(
        model=Invitation,
        name="invitations",
        holds="Unused invitations that you made, or that name your e-mail address",
        subject="inviter",
        also=_sent_to,
        exported=("id", "email", "inviter", "created_at", "expires_at"),
        withheld={"digest": "It is the hash of a secret."},
        present=_own_side,
        stage=Stage.REQUESTS,
        retention=Retention(lambda: "An unused invitation is deleted when it expires.", _expire_invitations),
        columns={"Made": "created_at", "Expires": "expires_at", "Sent to": "email"},
    ),
    Personal(
        model=Authenticator,
        name="two_factor",
        label="Two-factor codes",
        holds="Your authenticator app and recovery codes",
        subject="user",
        exported=("id", "user", "type", "created_at", "last_used_at"),
        withheld={"data": SECRET},
        on_arrival=_unreadable_secrets,
        columns={"Kind": "type", "Set up": "created_at", "Last used": "last_used_at"},
    ),
    Personal(
        model=SocialToken,
        name="single_sign_on_tokens",
        label="Single sign-on tokens",
        holds="Tokens from the single sign-on provider (none are stored)",
        subject="account__user",
        exported=("id", "app", "account", "expires_at"),
        withheld={"token": SECRET, "token_secret": SECRET},
        stays_behind="Nothing uses them.",
        columns={},
    ),
    Personal(
        model=SocialAccount,
        name="single_sign_on",
        label="Single sign-on identities",
        holds="Your identity at the single sign-on provider",
        subject="user",
        exported=("id", "user", "provider", "uid", "date_joined", "last_login", "extra_data"),
        not_searched=dict.fromkeys(("provider", "uid", "extra_data"), OF_THE_ACCOUNT),
        columns={"Your id at the provider": "uid", "Connected": "date_joined", "Last used": "last_login"},
    ),
    Personal(
        model=User.groups.through,
        name="groups",
        holds="The groups that you are in",
        subject="user",
        exported=("id", "user", "group"),
        related=("group__name",),
        columns={"Group": "group__name"},
    ),
    Personal(
        model=User.user_permissions.through,
        name="permissions",
        holds="Permissions that were given to you",
        subject="user",
        exported=("id", "user", "permission"),
        related=("permission__name",),
        columns={"Permission": "permission__name"},
    ),
    Personal(
        model=EmailConfirmation,
        name="email_confirmations",
        holds="Requests to confirm your e-mail address",
        subject="email_address__user",
        exported=("id", "email_address", "created", "sent"),
        withheld={"key": SECRET},
        columns={"Made": "created", "Sent": "sent"},
        voids_export=False,
    ),
    Personal(
        model=EmailAddress,
        name="email_addresses",
        holds="Records of whether your e-mail address is confirmed",
        subject="user",
        exported=("id", "user", "email", "verified", "primary"),
        not_searched={"email": OF_THE_ACCOUNT},
        columns={"Address": "email", "Confirmed": "verified"},
    ),
    Personal(
        model=SignIn,
        name="sign_ins",
        label="Sign-ins",
        holds="When and from where you signed in",
        subject="user",
        exported=("id", "user", "at", "address", "browser"),
        not_searched=dict.fromkeys(("address", "browser"), NOT_PROSE),
        retention=Retention(lambda: f"Sign-ins are kept for {SIGN_IN_DAYS} days.", _expire_sign_ins),
        columns={"Time": "at", "Network address": "address", "Browser": "browser"},
        voids_export=False,
    ),
    Personal(
        model=BrowserSession,
        name="browser_sessions",
        holds="Browsers in which you are signed in",
        subject="user",
        exported=("user", "expire_date"),
        withheld={"session_key": SECRET, "session_data": SECRET},
        stays_behind="They are signed with the old secret key.",
        columns={"Signed in until": "expire_date"},
        voids_export=False,
    ),
    Personal(
        model=Token,
        name="tokens",
        label="API tokens",
        holds="Your API tokens",
        subject="user",
        exported=("id", "user", "name", "created_at", "expires_at"),
        withheld={"digest": "It is the hash of a secret."},
        erase_row=emptying("name"),
        columns={"Name": "name", "Made": "created_at", "Expires": "expires_at"},
    ),
    Personal(
        model=LogEntry,
        name="admin_log",
        label="Changes made in the admin",
        holds="Changes that administrators made to your account, and that you made as one",
        subject="user",
        also=_logged_about,
        exported=(
            *("id", "action_time", "user", "content_type"),
            *("object_id", "object_repr", "action_flag", "change_message"),
        ),
        related=("content_type__model",),
        present=_without_others,
        stage=Stage.REQUESTS,
        searched=("object_repr", "change_message"),
        not_searched={"object_id": NOT_PROSE},
        erase_row=emptying("object_repr", "change_message"),
        columns={"Time": "action_time", "Item": "object_repr", "What happened": _change_in_words},
        voids_export=False,
    ),
    Personal(
        model=User,
        name="account",
        holds="Your account",
        subject="pk",
        exported=(
            *("id", "username", "first_name", "last_name", "email", "is_active", "is_staff", "is_superuser"),
            *("date_joined", "last_login", "legal_hold", restriction.FIELD, "being_erased", "notice_seen_at"),
            *("unconfirmed_email", "access_ended_at"),
        ),
        withheld={"password": SECRET, "username_key": "It is the user name in lower case."},
        erase=_delete_account,
        erasure="Deleted, last of all.",
        stage=Stage.ACCOUNT,
        not_searched=dict.fromkeys(
            ("username", "first_name", "last_name", "email", "unconfirmed_email"), OF_THE_ACCOUNT
        ),
        columns={
            "User name": "username",
            "First name": "first_name",
            "Last name": "last_name",
            "E-mail address": "email",
            "Address that is not confirmed yet": "unconfirmed_email",
            "Made": "date_joined",
            "Last sign-in": "last_login",
            "Can sign in": "is_active",
            "Member of staff": "is_staff",
            "Administrator": "is_superuser",
            "Under a legal hold": "legal_hold",
            "Use of the data is restricted": restriction.FIELD,
            "Read the privacy notice": "notice_seen_at",
        },
    ),
    Impersonal(
        model=Installation,
        reason="Facts about the installation itself.",
        fields_behind=("secret_key_fingerprint",),
        matched_by=("id",),
    ),
    Impersonal(model=Invitation.groups.through, reason="The groups that an invitation leads into."),
    Impersonal(
        model=Counter,
        reason="Times of recent attempts to sign in, under keyed hashes. A user's go with their account.",
        stays_behind="They expire within minutes.",
    ),
    Impersonal(
        model=SocialApp, reason="Unused: the settings name the provider.", stays_behind="It is empty."
    ),
    Impersonal(model=Group, reason="Only the group's name."),
    Impersonal(model=Group.permissions.through, reason="What a group may do."),
    Impersonal(
        model=Permission, reason="The permissions that exist.", matched_by=("content_type", "codename")
    ),
    Impersonal(model=ContentType, reason="The models that exist.", matched_by=("app_label", "model")),
)
