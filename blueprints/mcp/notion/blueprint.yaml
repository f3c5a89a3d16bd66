# Checked against makenotion/claude-code-notion-plugin.
summary: Notion pages and databases
when:
  - { service: notion }
fields:
  url: https://mcp.notion.com/mcp
example: [notion]
