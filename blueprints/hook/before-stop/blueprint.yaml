summary: Make a command pass before Claude finishes
when:
  - { moment: before-stop }
priority: 2
hook:
  action: before-stop
  events: { Stop: "" }
  needs: { run: Which command has to pass? }
  tests:
    - { event: Stop, given: fails, expect: block }
    - { event: Stop, given: passes, expect: pass }
    - { event: Stop, input: { stop_hook_active: true }, given: fails, expect: pass }
example: [--from, always run cargo test before you finish]
