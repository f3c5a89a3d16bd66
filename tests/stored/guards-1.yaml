# What Claude Code must not do. `claudegen guard --help` explains the keys.
version: 1
guards:
  data:
    from: "never edit data/*.json"
    no-edit: "data/*.json"
    except:
      - node scripts/migrate.js
      - pnpm run migrate
    reason: It is live

  # Added by hand.
  commits:
    ask-run: [git commit, git push]
    strict: true
