# Checked against linear.app/docs/mcp.
summary: Linear issues and projects
when:
  - { service: linear }
fields:
  url: https://mcp.linear.app/mcp
example: [linear]
