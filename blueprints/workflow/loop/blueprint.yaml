summary: Work and check in rounds, until it is done, stuck or at the limit
when:
  - words: [until, loop, repeat, keep fixing, keep going, keep trying, iterat, rounds, 直到, 循环, 循環]
questions:
  - { key: max-rounds, ask: "How many rounds at most?", type: integer, default: "5" }
example: [fix-types, --from, "Keep fixing the type errors until npx tsc --noEmit passes."]
