from privacy.registry import register
from privacy.rules import accounts, chat, requests

register(*requests.RULES, *chat.RULES, *accounts.RULES)
