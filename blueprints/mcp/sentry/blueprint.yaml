# Checked against the docs in getsentry/sentry-mcp.
summary: Sentry errors and traces
when:
  - { service: sentry }
fields:
  url: https://mcp.sentry.dev/mcp
example: [sentry]
