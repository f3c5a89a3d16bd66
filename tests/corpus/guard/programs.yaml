# The tables of programs against the programs' manuals, in the form of policies.yaml.
files:
  .gitignore: "out/\n.env\n"
  package.json: '{"workspaces": ["apps/*"], "scripts": {"ship": "echo no", "test": "git push"}}'
  apps/web/package.json: '{"name": "@shop/web", "scripts": {"ship": "git push"}}'
  apps/web/keep.json: "{}"
  apps/api/package.json: '{"name": "api", "scripts": {"ship": "echo no"}}'
  data/a.json: "{}"
  data/a.py: "a = 1\n"
  data/a.ts: "let a;\n"
  data/a.go: "package a\n"
  data/a.rb: "a = 1\n"
  data/a.sh: "a=1\n"
  data/a.rs: "fn a() {}\n"
  data/a.c: "int a;\n"
  infra/data/main.tf: "\n"
  src/b.py: "b = 1\n"
  # The settings in `own` leave `own/data` alone.
  own/.prettierignore: "data\n"
  own/pyproject.toml: |
    [tool.ruff]
    extend-exclude = ["data"]
    [tool.black]
    extend-exclude = '''
    /( data   # generated
     | other )/
    '''
    [tool.isort]
    skip_glob = ["data/*"]
  own/biome.json: '{"files": {"includes": ["**", "!data"]}} // no data'
  own/eslint.config.js: "export default [{ ignores: ['data/**'] }, { rules: {} }];\n"
  own/.oxlintrc.json: '{"ignorePatterns": ["data"]}'
  own/deno.json: '{"fmt": {"exclude": ["data/"]}}'
  own/dprint.json: '{"excludes": ["data"]}'
  own/.rubocop.yml: "AllCops:\n  Exclude: ['data/**/*']\n"
  own/rustfmt.toml: "ignore = [\"data\"]\n"
  own/data/a.py: "a = 1\n"
  own/data/a.ts: "let a;\n"
  own/data/a.rb: "a = 1\n"
  own/data/a.rs: "fn a() {}\n"
  # Those in `part` do so only for some uses.
  part/ruff.toml: "force-exclude = true\n[format]\nexclude = [\"data/*\"]\n"
  part/eslint.config.js: "export default [{ ignores: ['data/**'], rules: {} }];\n"
  part/biome.json: '{"formatter": {"includes": ["src/**"]}}'
  part/data/a.py: "a = 1\n"
  part/data/a.ts: "let a;\n"
untracked:
  .env: "KEY=1\n"
  out/a.py: "a = 1\n"
  out/a.ts: "let a;\n"
cases:
  - policy: {no-run: git push}
    stops:
      - uv -q run git push
      - uv --directory src run --no-group dev -w a git push
      - uvx --python 3.12 -c limits.txt git push
      - uv tool run --from a git push
      - pipx run --spec a git push
      - poetry -C src run git push
      - pdm run -p src git push
      - pixi run -e dev git push
      - composer -d src exec git push
      - micromamba run -r root -n a git push
      - volta run --yarn 1 git push
      - rustup run stable git push
      - npx -w web git push
      - npm exec -w api -- git push
      - npm exec --call 'git push'
      - npm t
      - npm run ship -w apps/web
      - npm -w @shop/web run ship
      - npm run ship -ws
      - yarn workspace @shop/web ship
      - yarn workspace api exec git push
      - yarn workspaces foreach -A -j 2 run ship
      - yarn dlx -p a git push
      - pnpm --filter web ship
      - pnpm --filter './apps/*' run ship
      - pnpm -F api exec git push
      - pnpm -r ship
      - pnpm -w test
      - bun --filter '*' ship
      - mise exec -- git push
      - mise x node@20 python@3 -- git push
      - mise exec node@20 -c 'git push'
      - nix develop .#ci -c git push
      - nix-shell -p a b --run 'git push'
      - op run --account a -- git push
      - aws-vault exec prod -- git push
      - dotenv -v A=1 -- git push
      - dotenv -c -- git push
      - rtk git push
      - rtk -v proxy git push
      - rtk err git push
      - cross-env-shell A=1 'git push'
      - env - git push
      - sudo --group a git push
      - su - a -s /bin/sh -c 'git push'
      - runuser -u a -- git push
      - script -E never -qc 'git push' log
      - /usr/bin/time -f %e git push
      - strace -s 99 git push
      - ionice --class 3 git push
      - stdbuf --output L git push
      - flock -E 0 lock git push
      - chrt -T 1 0 git push
      - caffeinate -t 60 git push
      - xvfb-run -s '-screen 0' git push
      - watch -q 2 git push
      - echo a | xargs --max-chars 99 git push
      - 'parallel --halt 1 git push ::: a'
      - bash --init-file a -c 'git push'
      - git --config-env a=B push
      - cmd /c git push
      - cmd.exe //d //C "cd src && call git push"
      - pwsh -nop -ep Bypass -Com git push
      - ls *.py(N); git push
      - for f in src/**/*.py(.om[1]); do git push; done
      - ls src/(a|b).py | wc -l || git push
      - for f (a b) echo $f; git push
      - PowerShell: {command: cmd /c "git push"}
    passes:
      - uv add run git push
      - npm run ship
      - pnpm --filter api ship
      - yarn workspace api ship
      - yarn workspaces list
      - mise install git push
      - rtk git status
      - cmd /c echo git push
      - ls *.py(N); echo 'a; git push'
  - policy: {no-run: [yarn add, black]}
    stops: [yarn workspace api add a, uvx black==24.1 ., uvx --python 3.12 black .]
    passes: [yarn workspace api remove a, uvx --with black ruff]
  - policy: {no-run: git checkout --}
    stops: [git checkout -- src, git checkout HEAD -- a, git checkout ., git checkout src/b.py]
    passes: [git checkout main, git checkout -b src/b.py, git checkout feature/a, git checkout data]
  - policy: {no-run: [npm uninstall, npm ci, bun add, git branch --force, git pull --rebase]}
    stops: [npm r a, npm clean-install, bun a b, git branch -M a, git pull -r]
    passes: [npm -w web install, git branch -m a, git pull]
  - policy: {no-run: gh pr create, without: --base dev}
    stops: [gh pr create -B main, gh -R a/b pr create]
    passes: [gh pr create -B dev]
  - policy: {no-run: [pytest, pip install], without-operand: true}
    stops: [pytest --tb short, pip install -r requirements.txt]
    passes: [pytest -x src/b.py, pip install a]
  - policy: {no-run: Remove-Item -Recurse -Force}
    stops:
      - PowerShell: {command: remove-item -rec -fo src}
      - PowerShell: {command: ri src -r -Force}
    passes:
      - PowerShell: {command: Remove-Item -Force src}
  - policy: {no-edit: ["**/data/**", apps/web/keep.json]}
    stops:
      - ruff format --line-length 100
      - ruff --config a.toml check --select I --fix
      - ruff check --fix-only
      - ruff check --add-noqa data
      - black -l 100
      - black --exclude src .
      - isort --profile black data
      - autopep8 -ir --max-line-length 99 .
      - yapf -ir --style pep8 .
      - prettier --print-width 100 -w
      - eslint --max-warnings 0 --fix
      - oxlint -D all --fix-dangerously
      - biome check --reporter json --write
      - deno fmt --line-width 100
      - dprint --config a.json fmt
      - gofmt -s -w data
      - shfmt -ln bash -w data
      - rubocop --only Layout -x
      - clang-format -style=file -i data/a.c
      - terraform -chdir=infra/data fmt
      - tofu -chdir=infra fmt -recursive -diff
      - gawk -i inplace 1 data/a.json
      - sqlite3 -nullvalue x data/a.db 'delete from a'
      - npx -w @shop/web rimraf keep.json
      - pnpm --filter web exec rm keep.json
      - rm data/*(.)
      - rm data/*.json(N)
      - cmd /c 'del /q data\a.json'
      - cmd /c copy /y package.json data
      - PowerShell: {command: Remove-Item -rec data}
      - PowerShell: {command: Remove-Item -ea 0 -Lit data -Fo}
      - PowerShell: {command: "Remove-Item -Path:data -WhatIf:$false"}
      - PowerShell: {command: Copy-Item package.json -Dest data}
      - PowerShell: {command: "'a' | Out-File -File data/a.json"}
      - PowerShell: {command: gci data -File -rec | ri}
      - cd own && ruff format data/a.py
      - cd own && ruff format data
      - cd own && black data/a.py
      - cd own && ruff format --isolated
      - cd own && eslint --no-ignore --fix .
      - cd own && prettier --ignore-path none -w .
      - cd own && echo > .prettierignore && prettier -w .
      - cd own && rustfmt data/a.rs
      - cd part && ruff check --fix
      - cd part && eslint --fix
      - cd part && biome lint --write
    passes:
      - black --exclude data .
      - black -c 'a=1'
      - black --version
      - ruff check --fix --diff
      - ruff format --exclude data
      - isort -c .
      - isort --skip data .
      - autoflake -ir --exclude data .
      - prettier -w . '!**/data/**' '!apps'
      - eslint --fix --ignore-pattern data .
      - rustfmt --emit stdout data/a.rs
      - clang-format --dry-run -i data/a.c
      - clang-format -style=file data/a.c
      - shfmt -ci -i 2 data
      - terraform fmt
      - terraform -chdir=infra/data fmt -write=false
      - terraform fmt -check -recursive
      - gawk -i library 1 data/a.json
      - truncate --reference data/a.json src/b.py
      - uniq --skip-fields 1 data/a.json
      - PowerShell: {command: Remove-Item -rec data -wh}
      - cd own && prettier -w . data/a.ts
      - cd own && ruff format && ruff check --fix . && black . && isort .
      - cd own && biome check --write && eslint --fix && oxlint --fix
      - cd own && deno fmt && dprint fmt && rubocop -a
      - rustfmt +nightly own/data/a.rs
      - cd part && ruff format . data/a.py && biome format --write
  - policy: {no-edit: out/}
    stops: [ruff format out/a.py, ruff format --no-respect-gitignore, black --exclude a/ ., eslint --fix]
    passes: [ruff format, black ., prettier -w ., deno fmt, oxlint --fix]
  - policy: {no-read: .env}
    stops: [rtk read .env, grep -d recurse KEY ., grep -r --after-context 2 KEY ., uvx --env-file .env a]
    passes: [rg --color never KEY, grep -r --exclude .env KEY .]
