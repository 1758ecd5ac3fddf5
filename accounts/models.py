import hashlib
import secrets
import uuid
from datetime import datetime
from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth import models as auth
from django.contrib.sessions.base_session import AbstractBaseSession
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

# Only `privacy` changes these. Saving a stale copy of a user leaves them as they are.
PRIVACY_FLAGS = ("legal_hold", "restricted", "being_erased")
ADDRESS_CHARACTERS = 254


class UserManager(auth.UserManager["User"]):
    def named(self, username: str) -> models.QuerySet["User"]:
        return self.filter(username_key=username_key(username))

    def get_by_natural_key(self, username: str | None) -> "User":
        """Django's own commands look a name up here."""
        return self.named(username or "").get()

    def has_address(self, email: str) -> bool:
        """An unconfirmed one does not count."""
        return bool(email) and self.filter(email__iexact=email).exists()

    def preserved(self) -> models.QuerySet["User"]:
        """Those whose data a legal hold or a restriction keeps from deletion."""
        return self.filter(models.Q(legal_hold=True) | models.Q(restricted=True))


def username_key(username: str) -> str:
    """The databases disagree on letter case beyond ASCII, so it is settled here."""
    return auth.AbstractBaseUser.normalize_username(username).casefold()


def reads_as_id(name: str) -> bool:
    """Commands take a name or an id, so such a name could point them at someone else."""
    try:
        uuid.UUID(name)
    except ValueError:
        return False
    return True


class User(auth.AbstractUser):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    username_key = models.TextField(unique=True, editable=False)
    legal_hold = models.BooleanField(default=False, editable=False)
    restricted = models.BooleanField(default=False, editable=False)
    being_erased = models.BooleanField(default=False, editable=False)
    notice_seen_at = models.DateTimeField(null=True, editable=False)
    unconfirmed_email = models.EmailField(
        _("unconfirmed address"), blank=True, db_default="", default="", editable=False
    )
    access_ended_at = models.DateTimeField(null=True, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        verbose_name = _("user")
        verbose_name_plural = _("users")
        permissions = [("recover_user", "Can make password reset links and turn off two-factor codes")]

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.username_key = username_key(self.username)
        with transaction.atomic():
            if self._state.adding:
                Installation.objects.update_or_create(pk=1, defaults={"has_had_accounts": True})
            if self.is_superuser:
                Installation.objects.filter(has_had_administrator=False).update(has_had_administrator=True)
            if not self._state.adding:
                if not User.objects.select_for_update(no_key=True).filter(pk=self.pk, being_erased=False):
                    return  # a request that outlasts the user's erasure must not bring them back
                names = {field.name for field in self._meta.concrete_fields}
                names -= {"id", "access_ended_at", *PRIVACY_FLAGS}
                kwargs["update_fields"] = kwargs.get("update_fields") or names
            super().save(*args, **kwargs)

    @property
    def under_restriction(self) -> bool:
        """For a page that says so. Code asks `accounts.restriction` what is allowed."""
        return self.restricted

    @property
    def is_preserved(self) -> bool:
        return self.legal_hold or self.restricted

    def clean(self) -> None:
        super().clean()
        if reads_as_id(self.username or ""):
            raise ValidationError({"username": _("This name could be mistaken for an account's id.")})
        if User.objects.named(self.username or "").exclude(pk=self.pk).exists():
            raise ValidationError({"username": _("A user with that username already exists.")})


class Installation(models.Model):
    """The one row that describes the installation itself."""

    has_had_accounts = models.BooleanField(default=False)
    has_had_administrator = models.BooleanField(default=False, db_default=False)
    secret_key_fingerprint = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return "This installation"

    @classmethod
    def load(cls) -> "Installation":
        return cls.objects.get_or_create(pk=1)[0]


class BrowserSession(AbstractBaseSession):
    """Django's session with a key to its user, so that it can be found, and goes when they go."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")


class SignIn(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="sign_ins")
    at = models.DateTimeField(default=timezone.now, db_index=True)
    address = models.CharField(max_length=64)
    browser = models.CharField(max_length=300, blank=True)

    def __str__(self) -> str:
        return f"Sign-in {self.pk}"


class TokenQuerySet(models.QuerySet["Token"]):
    def valid(self) -> "TokenQuerySet":
        return self.filter(user__is_active=True).exclude(expires_at__lte=timezone.now())


class Token(models.Model):
    """An API token. Only its hash is kept; it is random enough not to need a slow one."""

    PREFIX = "sc_"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True, blank=True)

    objects = TokenQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Token {self.pk}"

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    @staticmethod
    def hash(secret: str) -> str:
        return hashlib.sha256(secret.encode(errors="replace")).hexdigest()

    @classmethod
    def issue(cls, user: User, name: str, expires_at: datetime | None = None) -> str:
        """Returns the secret, which cannot be had again."""
        secret = cls.PREFIX + secrets.token_urlsafe(32)
        cls.objects.create(user=user, name=name, digest=cls.hash(secret), expires_at=expires_at)
        return secret


class Invitation(models.Model):
    """A link that makes one account. The row goes when it is used."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    email = models.EmailField(_("e-mail address"), blank=True)
    groups = models.ManyToManyField(auth.Group, blank=True, related_name="+")
    inviter = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(editable=False)

    def __str__(self) -> str:
        return f"Invitation {self.pk}"  # the admin's log keeps this, so it names nobody


class Counter(models.Model):
    """The table of Django's database cache, which counts attempts to sign in where there is no Redis."""

    cache_key = models.CharField(primary_key=True, max_length=255)
    value = models.TextField()
    expires = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.cache_key
