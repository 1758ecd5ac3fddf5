"""Calls to models, whatever they are for: their usage, their budget and their failures."""
