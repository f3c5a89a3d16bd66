summary: One line under a fitting heading
when:
  - {}
example: [--from, Use 2-space indentation.]
