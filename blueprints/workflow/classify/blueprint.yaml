summary: Sort each item into a category, then act on it accordingly
when:
  - words: [classif, categor, triage, route each, route them, sort each, sort them, label each, depending on, 分类, 分類, 分流]
questions:
  - { key: categories, ask: "Which categories, if you know them?", type: list, default: "" }
  - { key: max-items, ask: "How many items at most?", type: integer, default: "50" }
example: [triage, --from, "Triage the open issues: label each bug, and answer each question."]
