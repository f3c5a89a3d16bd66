# Checked against the README of microsoft/playwright-mcp.
summary: A browser that Claude can drive
when:
  - { service: playwright }
fields:
  command: npx
  args: ["@playwright/mcp@latest"]
example: [playwright]
