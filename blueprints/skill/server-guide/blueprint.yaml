summary: When and how to use an MCP server
questions:
  - key: server
    ask: Which server is it about?
example: [use-tracker, --from, "Look up a ticket by its key before working on it.", --set, server=tracker]
