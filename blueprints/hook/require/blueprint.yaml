summary: Make one command pass before another
when:
  - { moment: before-command }
  - { given: before }
priority: 2
hook:
  action: require
  events: { PreToolUse: Bash|Monitor|PowerShell }
  needs: { run: Which command has to pass?, before: Before which command? }
  tests:
    - { tool: Bash, input: { command: { answer: before } }, given: fails, expect: block }
    - { tool: Bash, input: { command: { answer: before } }, given: passes, expect: [pass, ask] }
    - { tool: Bash, input: { command: echo hello }, given: fails, expect: pass }
example: [--from, run npm test before every git commit]
