"""Tells a model the date and time."""
