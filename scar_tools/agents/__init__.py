"""What coding agents talk to: hooks, the MCP server and exported instructions."""
