"""Hands a piece of work to a reply of its own."""
