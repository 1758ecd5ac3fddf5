"""Calls to models, whatever they are for: their ledger, their budget and their failures."""
