"""Tools from MCP servers. The `mcp` package is slow to load, so only `wire` imports it."""
