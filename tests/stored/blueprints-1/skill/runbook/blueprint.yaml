summary: A runbook for one of our services
when:
  - words: [runbook, on-call]
  - { cues: [side-effects], lines: 40 }
priority: 1
questions:
  - { key: service, ask: Which service is it for? }
  - { key: tier, ask: Which tier?, choices: [gold, silver], default: silver }
  - { key: page-first, ask: Page the owner first?, type: bool, default: "false" }
  - { key: contacts, ask: Who can help?, type: list, default: "" }
fields:
  disable-model-invocation: true
  metadata: { service: { answer: service } }
decisions:
  disable-model-invocation: Only a person starts a runbook.
settings:
  permissions: { ask: ["Bash(kubectl delete *)"] }
next: Link it from the on-call page.
example: [restart, --from, Restart the pods., --set, service=billing]
