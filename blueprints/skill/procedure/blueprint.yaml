summary: Steps that Claude follows in the conversation
when:
  - {}
example: [changelog, --from, "List the commits since the last tag, and group them under Added, Changed and Fixed.", --trigger, draft the changelog]
