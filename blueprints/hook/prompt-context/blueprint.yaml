summary: Tell Claude something with each prompt
when:
  - { moment: each-prompt }
priority: 2
hook:
  action: context
  events: { UserPromptSubmit: "" }
  takes: { run: Which command's output should Claude see?, file: Which file?, say: What should it be told? }
  tests:
    - { event: UserPromptSubmit, input: { prompt: hello }, given: passes, expect: tell }
    - { event: UserPromptSubmit, input: { prompt: hello }, given: fails, expect: pass }
example: [--from, add the current git branch to every prompt]
