summary: Copy the transcript before each compaction
when:
  - { moment: before-compaction }
priority: 2
hook:
  action: back-up
  events: { PreCompact: "" }
  tests:
    - { event: PreCompact, input: { trigger: auto }, expect: run }
    - { event: PreCompact, input: { trigger: manual }, expect: pass }
next: The copies go to ~/.local/state/claudegen/transcripts (or under XDG_STATE_HOME), where only you can read them.
example: [--from, back up the transcript before compaction]
