summary: A handler of your own, on any event
when:
  - {}
  - { given: event }
example: [--event, PostToolUse, --matcher, Bash, --command, date >> .git/commands.log]
