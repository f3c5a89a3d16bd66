# Checked against the installation guide in github/github-mcp-server.
summary: GitHub issues, pull requests and code
when:
  - { service: github }
fields:
  url: https://api.githubcopilot.com/mcp
  headers:
    Authorization: Bearer ${GITHUB_PAT}
example: [github]
