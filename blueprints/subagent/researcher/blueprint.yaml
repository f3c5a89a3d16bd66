summary: Search the code and the web, and bring back an answer
when:
  - { cues: [research] }
fields:
  tools: [Read, Grep, Glob, WebFetch, WebSearch]
decisions:
  tools: It can read files and the web, and can't edit or run anything.
example: [library-researcher, --from, "research which libraries could replace moment and compare them"]
