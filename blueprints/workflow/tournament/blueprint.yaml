summary: Make several attempts, and judge them in pairs until one is left
when:
  - words: [tournament, compet, pairwise, in pairs, head to head, head-to-head, bracket, winner, pick the best, best of, judge, 锦标赛, 錦標賽, 两两, 兩兩]
questions:
  - { key: attempts, ask: "How many attempts?", type: integer, default: "4" }
example: [best-design, --from, "Draft competing designs for the cache, and pick the best."]
