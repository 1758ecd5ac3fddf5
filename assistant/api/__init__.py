"""The routes with which programs and the chat page ask."""
