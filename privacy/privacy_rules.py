from privacy.registry import register
from privacy.rules import accounts, chat, models, requests

register(*requests.RULES, *chat.RULES, *models.RULES, *accounts.RULES)
