summary: Read and report, and never change anything
when:
  - { cues: [read-only] }
priority: 2
fields:
  tools: [Read, Grep, Glob]
  model: haiku
decisions:
  tools: It gets only Read, Grep and Glob, so it can't edit or run anything.
  model: It runs on haiku, which is cheaper and enough for a routine check.
example: [conventions-auditor, --from, "audit src against the README conventions, never edit"]
