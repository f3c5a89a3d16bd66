# Checked against the docs in upstash/context7.
summary: Current documentation for libraries
when:
  - { service: context7 }
fields:
  url: https://mcp.context7.com/mcp
example: [context7]
