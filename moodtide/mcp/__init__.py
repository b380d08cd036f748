"""The read-only queries as tools for an assistant, over MCP. Start at `server`."""
