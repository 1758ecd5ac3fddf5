"""Registers the pages of the tools that have any."""

from toolkit.mcp import admin  # noqa: F401
