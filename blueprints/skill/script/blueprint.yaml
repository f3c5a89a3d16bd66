summary: Steps with a bundled script, from --script or the text's first code block
when:
  - { given: script }
priority: 1
bundles-script: true
example: [largest-files, --from, "Show the ten largest tracked files.\n\n```sh\ngit ls-files -z | xargs -0 du -k | sort -rn | head\n```"]
