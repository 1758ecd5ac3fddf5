"""Finding a branch costs no more than the part of it that is wanted."""

from uuid import UUID

import pytest

from conversations import summaries, tree
from conversations.models import Message, Summary
from tests.conversations.writing import write


@pytest.fixture
def line(owner, conversation):
    """Six messages in a row, with another branch written in their midst."""
    first = write(owner, conversation, "1", "2")
    write(owner, conversation, "aside", "aside", parent=first[0])
    return list(map(UUID, first + write(owner, conversation, "3", "4", "5", "6", parent=first[1])))


def summarise(last, author, steps=1):
    fields = {"reply": last, "last": last, "steps": steps, "authors": [str(author.pk)]}
    return Summary.objects.create(conversation=last.conversation, **fields)


def test_a_branch_goes_back_only_as_far_as_it_is_asked_to(line):
    end = Message.objects.get(pk=line[-1])

    assert tree.branch_to(end) == line
    assert tree.branch_to(end, most=2) == line[-2:]
    assert tree.branch_to(end, back_to=[line[1], line[3], end.pk]) == line[3:]


def test_history_begins_at_the_latest_usable_summary_on_the_branch(line, ada, make_user):
    messages = Message.objects.in_bulk(line)
    reply, aside = messages[line[-1]], Message.objects.exclude(pk__in=line).last()
    summarise(aside, ada)
    assert summaries.since_latest(reply) == (None, line)

    fuller = summarise(messages[line[1]], ada, steps=2)
    summarise(messages[line[1]], ada)
    summarise(messages[line[3]], make_user("rita", restricted=True))
    assert summaries.since_latest(reply) == (fuller, line[1:])

    own = summarise(reply, ada)
    assert summaries.since_latest(reply) == (own, line[-2:])
