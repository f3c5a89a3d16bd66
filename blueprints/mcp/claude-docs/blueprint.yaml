# Checked against Claude Code's MCP quickstart.
summary: Claude Code's own documentation
when:
  - { service: claude-docs }
fields:
  url: https://code.claude.com/docs/mcp
example: [claude-docs]
