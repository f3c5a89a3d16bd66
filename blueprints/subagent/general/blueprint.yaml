summary: Do anything that Claude can, in a context of its own
when:
  - {}
example: [translator, --from, "translate the new strings in locales/en.json into every other locale"]
