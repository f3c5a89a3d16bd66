summary: Give each part to a subagent, then merge what they find
when:
  - {}
  - words: [fan out, fan-out, synthes, in parallel, merge the, one summary, one report, 并行, 並行, 汇总, 彙整]
questions:
  - { key: max-items, ask: "How many parts at most?", type: integer, default: "50" }
example: [review-changes, --from, "Review every changed file, and merge the findings into one summary."]
