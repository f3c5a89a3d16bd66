summary: Has Claude write its own setup through claudegen
when:
  - { service: claudegen }
fields:
  description: >-
    Create, change or debug Claude Code's setup: a skill, hook, guard, permission rule, subagent, MCP server,
    CLAUDE.md line, rule, output style or workflow.
  when_to_use: >-
    Use when asked to remember something, to always or never do something from now on, to turn steps into a
    slash command, or why a skill or hook doesn't fire.
  argument-hint: "[what you keep retyping]"
should-trigger:
  - add a hook so that you never edit the lock file
  - turn these steps into a skill
  - put a line in CLAUDE.md to remember that we use pnpm
should-not-trigger:
  - fix the failing login test
  - explain what this function returns
example: [claudegen]
