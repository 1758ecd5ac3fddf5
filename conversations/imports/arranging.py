"""Makes a sound tree of whatever a translator found: no cycle, no empty message, and parents first."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime

from conversations.imports import limits
from conversations.imports.chat import ROLES, Chat, Node
from conversations.imports.summary import Omission

EARLIEST = datetime.min.replace(tzinfo=UTC)
IN_PLACE_OF_FILES = "[A file that was not imported]"


def arrange(chat: Chat) -> None:
    for node in chat.nodes:
        _settle(node)
        chat.left_out.update(node.left_out)
    chat.nodes = list(_parents_first(chat))
    _drop_empty(chat)
    _join_lead_ins(chat)
    for node in chat.nodes:
        if node.role == "assistant":  # a tool may show one image twice
            node.files = list(dict.fromkeys(node.files))
        if not node.parts:
            node.say(IN_PLACE_OF_FILES)  # until one of them is attached
    if chat.nodes:
        chat.current = chat.current or chat.nodes[-1].key
        chat.key = chat.key or _fingerprint(chat.nodes[0])


def current_branch(chat: Chat) -> set[str]:
    branch = {chat.current}
    for node in reversed(chat.nodes):
        if node.key in branch:
            branch.add(node.parent)
    return branch


def _settle(node: Node) -> None:
    if node.characters > limits.MESSAGE_CHARACTERS:
        node.parts = []
        node.omit(Omission.LONG)
    elif node.is_empty and not node.left_out and node.role in ROLES:
        node.omit(Omission.EMPTY)


def _parents_first(chat: Chat) -> Iterator[Node]:
    """Otherwise by time, where one without a time follows the one before it."""
    times, time = {}, EARLIEST
    for node in chat.nodes:
        times[node.key] = time = node.time or time
    waiting = {node.key: node for node in chat.nodes if node.key}
    for key in sorted(waiting, key=times.__getitem__):
        line = []
        while key in waiting:
            line.append(waiting.pop(key))
            key = line[-1].parent
        if line and line[0].key == key:  # a cycle, which begins at its oldest
            yield line.pop(0)
        yield from reversed(line)


def _drop_empty(chat: Chat) -> None:
    """A parent that is missing, or that comes later, is no parent."""
    stand_in: dict[str, str] = {}
    after_gap: set[str] = set()  # empty ones, whose mark passes to what follows them
    for node in chat.nodes:
        node.removed_before |= node.parent in after_gap
        node.parent = stand_in.get(node.parent, "")
        stand_in[node.key] = node.parent if node.is_empty else node.key
        if node.is_empty and node.removed_before:
            after_gap.add(node.key)
    chat.nodes = [node for node in chat.nodes if not node.is_empty]
    chat.current = stand_in.get(chat.current, "")


def _join_lead_ins(chat: Chat) -> None:
    children = Counter(node.parent for node in chat.nodes)
    kept: dict[str, Node] = {}
    for node in chat.nodes:
        lead = kept.get(node.parent)
        if lead and lead.leads_in and node.role == lead.role and children[lead.key] == 1:
            lead.parts += node.parts
            lead.files += node.files
            node.parts, node.files, node.parent = lead.parts, lead.files, lead.parent
            del kept[lead.key]
            chat.current = node.key if chat.current == lead.key else chat.current
        kept[node.key] = node
    chat.nodes = list(kept.values())


def _fingerprint(first: Node) -> str:
    """Stands in for an id, and stays the same as the conversation grows."""
    words = (part.get("text", "") for part in first.parts)
    return hashlib.sha256("\0".join([first.key, str(first.time), *words]).encode()).hexdigest()
