# PostgreSQL has no server of its own. Checked against the README of crystaldba/postgres-mcp.
summary: A Postgres database, read-only, through Crystal DBA's server
when:
  - { service: postgres }
  - { service: postgresql }
fields:
  command: uvx
  args: [postgres-mcp, --access-mode=restricted]
  env:
    DATABASE_URI: ${DATABASE_URI}
example: [postgres]
