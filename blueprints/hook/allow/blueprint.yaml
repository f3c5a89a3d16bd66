summary: Let named commands run without a question
when:
  - { stance: allow }
  - { given: allow }
example: [--allow, go vet]
