"""The chat page, and the settings for instructions and assistants."""
