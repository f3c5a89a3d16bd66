summary: Log each command
hook:
  events: { PostToolUse: Bash }
  tests:
    - { event: PostToolUse, tool: Bash, input: { command: ls }, expect: run }
fields:
  command: '"${CLAUDE_PROJECT_DIR}"/.claude/hooks/journal.sh'
