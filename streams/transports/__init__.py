"""The WebSocket and server-sent events."""
