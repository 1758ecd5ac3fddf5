from plumbing.privacy_registry import register
from privacy.rules import accounts, assistant, conversations, requests

register(*requests.RULES, *conversations.RULES, *assistant.RULES, *accounts.RULES)
