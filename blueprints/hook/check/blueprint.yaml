summary: Check each Claude Code file that Claude changes
when:
  - { words: [claudegen check] }
  - { words: [claudegen check], moment: after-edit }
priority: 3
hook:
  action: check
  events: { PostToolUse: Edit|Write|Bash }
  tests:
    - { event: PostToolUse, tool: Write, input: { file_path: .claude/agents/a.md }, given: fails, expect: tell }
    - { event: PostToolUse, tool: Edit, input: { file_path: CLAUDE.md }, given: passes, expect: silent }
example: [--from, run claudegen check after every edit]
