"""Conversations as HTML for people to read, outside the chat page."""
