from privacy.registry import register
from privacy.rules import accounts, chat

register(*accounts.RULES, *chat.RULES)
