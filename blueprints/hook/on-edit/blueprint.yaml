summary: Format or lint each file that Claude edits
when:
  - { moment: after-edit }
priority: 2
hook:
  action: on-edit
  events: { PostToolUse: Edit|Write|NotebookEdit }
  needs: { run: Which command should run? }
  takes: { paths: For which files? }
  tests:
    - { event: PostToolUse, tool: Edit, input: { file_path: { answer: sample } }, given: fails, expect: tell }
    - { event: PostToolUse, tool: Write, input: { file_path: { answer: sample } }, given: passes, expect: silent }
    - { event: PostToolUse, tool: Write, input: { file_path: ../outside.txt }, given: fails, expect: silent }
example: [--from, run ruff format after every edit]
