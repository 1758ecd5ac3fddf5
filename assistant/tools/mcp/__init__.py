"""Tools from MCP servers. Only `client` and what it imports need the `mcp` package, which is slow to load."""
