summary: Let named commands run without a question
when:
  - { stance: allow }
  - { given: allow }
hook:
  action: allow
example: [--allow, go vet]
