summary: Generate many candidates, then keep those that pass a review
when:
  - words: [brainstorm, generate, filter, ideas, candidates, shortlist, keep only, keep the, discard, 筛选, 篩選, 头脑风暴, 腦力激盪]
questions:
  - { key: generators, ask: "How many subagents come up with candidates?", type: integer, default: "3" }
  - { key: keep, ask: "How many candidates to keep?", type: integer, default: "5" }
example: [name-ideas, --from, "Brainstorm names for the product, and keep only those that are free."]
