# Checked against the README of stripe/ai.
summary: Stripe customers, payments and documentation
when:
  - { service: stripe }
fields:
  url: https://mcp.stripe.com
example: [stripe]
