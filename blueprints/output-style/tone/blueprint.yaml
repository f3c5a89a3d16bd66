summary: The tone or shape of every reply
when:
  - {}
fields:
  keep-coding-instructions: true
decisions:
  keep-coding-instructions: It keeps Claude Code's own coding instructions.
example: [terse, --from, Answer in at most three sentences.]
