summary: A server that a local command starts
when:
  - { given: command }
example: [orders, --command, npx -y orders-server, --env, "ORDERS_TOKEN=${ORDERS_TOKEN}"]
