"""What a restore must not bring back to a conversation."""

from conversations import actions, titles, tree  # noqa: F401 - they register their own decisions
from conversations.imports import queue  # noqa: F401
from conversations.models import Attachment, Link, LinkPolicy
from plumbing.journal import rows

rows.record_deletions(Attachment, Link)
rows.record_changes(LinkPolicy, "allowed", made_on_demand=True)
