summary: A convention that loads with matching files
when:
  - {}
example: [api, --paths, "src/api/**", --from, Validate every input with Zod.]
