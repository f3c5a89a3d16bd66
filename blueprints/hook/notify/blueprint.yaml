summary: Notify you when Claude is done or needs you
when:
  - { moment: waiting }
priority: 2
hook:
  action: notify
  events: { Notification: permission_prompt|elicitation_dialog, Stop: "" }
  takes: { run: "A command of your own, instead of a desktop notification?" }
  tests:
    - { event: Notification, input: { notification_type: permission_prompt }, expect: run }
    - { event: Stop, expect: pass }
example: [--from, notify me when Claude needs my input]
