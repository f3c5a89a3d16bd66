summary: Collect findings, then have other subagents try to refute each
when:
  - words: [adversar, verif, refut, disprove, false positive, double-check, cross-check, fact-check, skeptic, sceptic, challenge, 验证, 驗證, 反驳, 反駁]
questions:
  - { key: sceptics, ask: "How many sceptics for each finding?", type: integer, default: "3" }
  - { key: max-items, ask: "How many findings at most?", type: integer, default: "20" }
example: [audit-routes, --from, "Audit the routes for missing auth checks, and verify each finding."]
