summary: Material to look things up in, read only when a task needs it
when:
  - { cues: [reference], lines: 60 }
example: [tax-codes, --from, "# Tax codes\n\nWhich code each country's invoices use.\n\n## Europe\n\nDE is V19.\n\n## Asia\n\nMY is S06."]
