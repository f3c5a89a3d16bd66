summary: A server at an address
when:
  - {}
  - { given: url }
example: [docs, --url, "https://code.claude.com/docs/mcp"]
