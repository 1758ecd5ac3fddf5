"""Reads the settings of the identity provider and the mail server."""

from dataclasses import dataclass, field
from email.utils import parseaddr
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

from accounts.sso.config import IdentityProvider
from chatproject import environment as env

SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}
LOOPBACK = ("localhost", "127.0.0.1", "::1")
ISSUER_CHARACTERS = 200
GROUP_CHARACTERS = 150


@dataclass(frozen=True)
class MailServer:
    scheme: str = ""
    host: str = ""
    port: int = 0
    user: str = ""
    password: str = field(default="", repr=False)
    sender: str = ""


def mail_server(public_url: str) -> MailServer:
    sender = env.text("STEADYCHAT_MAIL_FROM")
    if not (address := env.url("STEADYCHAT_SMTP_URL", SMTP_PORTS)):
        return MailServer()
    if not (url := urlsplit(address)).hostname:
        raise ImproperlyConfigured("STEADYCHAT_SMTP_URL must name a host.")
    if not public_url:
        raise ImproperlyConfigured(
            "STEADYCHAT_SMTP_URL needs STEADYCHAT_PUBLIC_URL, for the links in e-mails."
        )
    if "@" not in parseaddr(sender)[1]:
        raise ImproperlyConfigured("STEADYCHAT_MAIL_FROM must be the address that e-mails come from.")
    user, password = unquote(url.username or ""), unquote(url.password or "")
    return MailServer(url.scheme, url.hostname, url.port or SMTP_PORTS[url.scheme], user, password, sender)


def identity_provider() -> IdentityProvider | None:
    issuer, client_id = _issuer(), env.text("STEADYCHAT_OIDC_CLIENT_ID")
    if bool(issuer) != bool(client_id):
        raise ImproperlyConfigured(
            "STEADYCHAT_OIDC_ISSUER and STEADYCHAT_OIDC_CLIENT_ID must be set together."
        )
    provider = IdentityProvider(
        issuer=issuer,
        client_id=client_id,
        client_secret=env.text("STEADYCHAT_OIDC_CLIENT_SECRET"),
        name=env.text("STEADYCHAT_OIDC_NAME", "SSO"),
        scopes=sorted({"openid", *env.names("STEADYCHAT_OIDC_SCOPES", ("profile", "email"))}),
        sign_up=env.flag("STEADYCHAT_OIDC_SIGN_UP", default=False),
        groups_claim=env.text("STEADYCHAT_OIDC_GROUPS_CLAIM", "groups"),
        groups=[_pair(each) for each in env.text("STEADYCHAT_OIDC_GROUPS").split(";") if each.strip()],
    )
    return provider if issuer else None  # read in any case, or the names would count as misspelt


def sso_only(provider: IdentityProvider | None) -> bool:
    if (only := env.flag("STEADYCHAT_OIDC_ONLY", default=False)) and not provider:
        raise ImproperlyConfigured(
            "STEADYCHAT_OIDC_ONLY needs STEADYCHAT_OIDC_ISSUER, or nobody could sign in."
        )
    return only


def _issuer() -> str:
    issuer = env.url("STEADYCHAT_OIDC_ISSUER", ("https", "http"))
    if (url := urlsplit(issuer)).scheme == "http" and url.hostname not in LOOPBACK:
        raise ImproperlyConfigured("STEADYCHAT_OIDC_ISSUER must begin with https://, except on this machine.")
    if len(issuer) > ISSUER_CHARACTERS:
        raise ImproperlyConfigured(f"STEADYCHAT_OIDC_ISSUER is over {ISSUER_CHARACTERS} characters.")
    return issuer.removesuffix("/.well-known/openid-configuration").rstrip("/")


def _pair(entry: str) -> tuple[str, str]:
    """Split at the last equals sign, since a directory's name for a group holds others."""
    theirs, _, ours = map(str.strip, entry.rpartition("="))
    if not (theirs and 0 < len(ours) <= GROUP_CHARACTERS):
        raise ImproperlyConfigured("STEADYCHAT_OIDC_GROUPS must have the form THEIRS=OURS;THEIRS=OURS.")
    return theirs, ours
