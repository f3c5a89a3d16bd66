# Checked against the README of supabase-community/supabase-mcp.
summary: Supabase projects and their data, read-only
when:
  - { service: supabase }
fields:
  url: https://mcp.supabase.com/mcp?read_only=true
example: [supabase]
