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
  - { given: no-create }
  - { given: ask-create }
  - { given: no-change }
  - { given: ask-change }
  - { given: no-delete }
  - { given: ask-delete }
  - { given: no-commit }
  - { given: ask-commit }
  - { given: no-add }
  - { given: ask-add }
  - { given: no-remove }
  - { given: ask-remove }
  - { given: no-message }
  - { given: ask-message }
  - { given: require-message }
  - { given: ask-unless-message }
  - { given: no-tool }
  - { given: ask-tool }
  - { given: no-fetch }
  - { given: ask-fetch }
priority: 1
hook:
  action: guard
example: [--from, never edit data/*.json, --reason, they are generated from the schema]
