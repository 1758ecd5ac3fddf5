"""A conversation of any shape is skipped, or becomes a sound tree that can be stored, and only once."""

import contextlib
import io
import uuid
from functools import partial

from django.db import transaction

from accounts.models import User
from conversations.imports.chat import ROLES, Chat
from conversations.imports.destination import Destination
from conversations.imports.formats import chatgpt, chatgpt_tools, claude, open_webui, steadychat
from conversations.imports.pieces import pieces_of
from conversations.imports.reading import Reader
from conversations.imports.summary import ImportRefused
from tests.conversations.imports.importing import bring
from tests.fuzz import exports, mutations
from tests.fuzz.storable import assert_storable

TIMES = ["0001-01-01T00:00+23:59", "9999-12-31T23:59-23:59", "1970-01-01T00:00+05:00", "2024-02-30", "1e11"]
WORDS = [
    *mutations.words_in(chatgpt, chatgpt_tools, claude, open_webui, steadychat),
    *TIMES,
    *["m0", "m1", "m2", "m3"] * 9,
]


def target():
    return contextlib.nullcontext(partial(_check, User.objects.create(username="ada")))


def _check(user, dice):
    key = dice.choice(["", "c", str(uuid.UUID(int=1))])
    data = mutations.encoded(mutations.mutated(exports.conversation(dice, key), dice, WORDS), dice)
    with contextlib.suppress(ImportRefused):
        for found in Reader(io.BytesIO(data)):
            if isinstance(found, Chat):
                _check_tree(found)
                _check_rows(found, user)
            else:
                assert_storable(found.name)
        if dice.randrange(100) == 99:  # it takes as long as a hundred readings
            _check_writing(data, user)


def _check_tree(chat):
    earlier = {""}
    for node in chat.nodes:
        assert node.key not in earlier
        assert node.parent in earlier
        assert node.role in ROLES
        assert node.parts
        assert_storable([[file.name, file.text] for file in node.files])
        earlier.add(node.key)
    assert chat.current in earlier - {""}


def _check_rows(chat, user):
    for piece in pieces_of(chat, Destination(uuid.UUID(int=1), is_copy=True), user):
        assert_storable(
            [piece.target.title, *([row.parts, row.metadata, row.text_key] for row in piece.messages)]
        )


@transaction.atomic
def _check_writing(data, user):
    first, second = bring(user, data), bring(user, data)
    assert (first.messages, first.files) == (user.messages.count(), user.attachments.count())
    assert (second.messages, second.files) == (0, 0)
    transaction.set_rollback(True)
