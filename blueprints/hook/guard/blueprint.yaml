summary: Never edit, read or run something, or ask first
when:
  - { stance: deny }
  - { stance: ask }
  - { stance: ask, moment: before-command }
  - { given: no-edit }
  - { given: no-read }
  - { given: no-run }
  - { given: ask-edit }
  - { given: ask-read }
  - { given: ask-run }
priority: 1
hook:
  action: guard
example: [--from, never edit data/*.json, --reason, they are generated from the schema]
