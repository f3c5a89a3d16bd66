summary: Run noisy commands and report only what matters
when:
  - { cues: [noisy] }
priority: 1
fields:
  tools: [Bash, Read]
  model: haiku
decisions:
  tools: It gets only the shell and Read, and no editing tools.
  model: It runs on haiku, which is cheaper and enough for summarising output.
example: [test-runner, --from, "run the whole test suite and tell me only what failed"]
