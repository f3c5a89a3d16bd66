summary: Tell Claude something when a session starts
when:
  - { moment: session-start }
priority: 2
hook:
  action: context
  events: { SessionStart: "" }
  takes: { run: Which command's output should Claude see?, file: Which file?, say: What should it be told? }
  tests:
    - { event: SessionStart, input: { source: startup }, expect: tell }
    - { event: SessionStart, input: { source: compact }, expect: tell }
example: [--from, show git status at the start of every session]
