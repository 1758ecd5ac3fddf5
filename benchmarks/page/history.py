"""Run inside an installation: writes a user and their conversations straight to its database."""

from accounts.models import User
from conversations.models import Conversation, Member, Message

QUESTION = "What does step {n} do?"
ANSWER = "Step {n} does **two** things:\n\n- It reads the `cursor`.\n- It folds what follows.\n\nThat is all."


def add_conversation(username: str, length: int, current: int) -> Conversation:
    """One chain of `length` messages, which the user has read up to the `current`th."""
    user = User.objects.get(username=username)
    conversation = Conversation.objects.create(title=f"{length} messages")
    messages: list[Message] = []
    for position in range(length):
        role, text = ("assistant", ANSWER) if position % 2 else ("user", QUESTION)
        parts = [{"type": "text", "text": text.format(n=position // 2)}]
        place = {"parent": messages[-1] if messages else None, "position": position}
        messages.append(Message(conversation=conversation, author=user, role=role, parts=parts, **place))
    Message.objects.bulk_create(messages)
    Member.objects.create(conversation=conversation, user=user, role="owner", current=messages[current - 1])
    return conversation
