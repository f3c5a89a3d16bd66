summary: Steps that run in a subagent, so that their output stays out of the conversation
when:
  - { given: context }
  - { given: agent }
  - { given: background }
fields:
  context: fork
example: [licence-scan, --from, "List the licence of every dependency, and flag any that is not MIT or Apache-2.0."]
