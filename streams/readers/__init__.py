"""Follows logs from a cursor, for everyone who is connected to this process."""
