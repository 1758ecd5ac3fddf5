from plumbing.journal.chain import Journal
from plumbing.journal.entries import Position


def in_journal(kind):
    """The facts of each such decision, in order."""
    decisions = (each for entry in Journal.configured().after(Position()) for each in entry.body.decisions)
    return [each.facts for each in decisions if each.kind == kind]


def erased_in_journal():
    return {facts["user"] for facts in in_journal("user_erased")}
