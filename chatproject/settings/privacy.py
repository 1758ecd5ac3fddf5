"""Retention, and what people are told about their data."""

from pathlib import Path

from chatproject import environment as env
from chatproject.settings.base import HOME

RETENTION_DAYS = env.count("STEADYCHAT_RETENTION_DAYS", 0, least=0, most=36_500)
ERASURE_LEDGER = Path(env.text("STEADYCHAT_ERASURE_LEDGER") or HOME / "erasure-ledger.txt").expanduser()
# Not in the admin, where whoever reads could switch it off.
STAFF_READING = env.choice("STEADYCHAT_STAFF_READING", ("reason", "consent", "never"))
PRIVACY_NOTICE = env.file_text("STEADYCHAT_PRIVACY_NOTICE")
PRIVACY_STATEMENT = {
    "controller": env.text("STEADYCHAT_CONTROLLER"),
    "contact": env.text("STEADYCHAT_PRIVACY_CONTACT"),
    "purposes": env.text(
        "STEADYCHAT_PURPOSES",
        "To answer your messages, to keep your conversations, and to secure your account.",
    ),
    "recipients": env.text("STEADYCHAT_OTHER_RECIPIENTS"),
    "authority": env.text("STEADYCHAT_SUPERVISORY_AUTHORITY"),
    "automated_decisions": env.text(
        "STEADYCHAT_AUTOMATED_DECISIONS",
        "A model writes the replies. This service decides nothing about you.",
    ),
    "transfer_safeguards": env.text("STEADYCHAT_TRANSFER_SAFEGUARDS"),
}
