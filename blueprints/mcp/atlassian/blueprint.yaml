# Checked against the README of atlassian/atlassian-mcp-server.
summary: Jira tickets and Confluence pages
when:
  - { service: atlassian }
  - { service: jira }
  - { service: confluence }
fields:
  url: https://mcp.atlassian.com/v1/mcp/authv2
example: [atlassian]
