# Checked against figma/mcp-server-guide.
summary: Figma designs
when:
  - { service: figma }
fields:
  url: https://mcp.figma.com/mcp
example: [figma]
