// The guard that `hooks install` writes, with all seven rules. The lines are only ever given to it as text.

import { assert, assertEquals } from "@std/assert";
import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { changesGuard, removesOutside, touchesSecret } from "../../src/commands/mod.ts";
import { fileFor, HOST_IDS } from "../../src/install/host_files.ts";
import { starterText } from "../../src/install/starter.ts";
import { exec, IS_WINDOWS, NODE, writeFile } from "../support/processes.ts";
import { newRepository } from "../support/repository.ts";
import calls from "../fixtures/calls.json" with { type: "json" };

const BASH = {
  saved: String.raw`
git restore src/a.js
git -C js/one switch -f topic
git stash clear
git tomorrows-subcommand
git clean -fdx -e .env
git clean -fdx js
rm src/a.js
rm "$FILE"
cd docs && find . -name '*.md' -delete
npx rimraf docs`,
  deny: String.raw`
git clean -fdx
git clean -fX
git -C js/one clean -xf ../..
printenv
env | sort | head -50
env | grep -v PATH
env | grep -i stripe
set
export -p
printenv GITHUB_TOKEN
cat /proc/self/environ | tr '\0' '\n'
echo "token: ¤{GITHUB_TOKEN:-unset}" >&2
T=$DB_PASSWORD; printf '%s' "$T" | base64
docker exec web env
node -e 'console.log(process.env.OPENAI_API_KEY)'
cat keychain.pem
rm ../*.txt
rm -f "$DIR"/*
find . -size +1M -exec rm {} +
for p in ../*; do (cd "$p" && rm -rf dist); done
for p in .*; do cd "$p" && rm -rf objects; done
while x; do rm -rf dist; cd ..; done
docker run -v ~/data:/data image rm -rf /data
ssh host rm -rf /srv/app
tomorrows-shell -c 'git push -f'
rm -rf "$CLAUDE_JOB_DIR/.."`,
  ask: String.raw`
dropdb app
mysql -e 'truncate users'
sqlite3 app.db 'DELETE FROM users;'
echo 'drop database app' | docker exec -i db psql
docker compose exec db psql -U app -c "DROP SCHEMA public CASCADE"
redis-cli FLUSHALL
mongosh --eval 'db.dropDatabase()'
npx prisma db push --accept-data-loss
npx drizzle-kit push --force
bin/rails db:drop db:create
python manage.py flush --noinput
php bin/console doctrine:fixtures:load
npx supabase db reset
pnpm --filter api db:reset
bash scripts/reset-db.sh
tomorrows-framework database drop
docker compose -f a.yml down --volumes
docker-compose down -v --remove-orphans
docker system prune -af --volumes
terraform -chdir=infra apply -destroy
aws --profile a s3 rm s3://b --recursive
kubectl delete pvc --all
sudo mkfs.ext4 /dev/sdb1
dd if=a.iso of=/dev/disk2
killall -9 node
pkill -f python3
pkill -f "vite|node"
killall "Google Chrome"
pkill -u me
kill -9 -1
kill $(pgrep node)
ps aux | grep '[n]ode' | grep -v grep | awk '{print $2}' | xargs kill -9
rm .claude/settings.json
rm -rf .claude
mv .cursor /tmp/cursor
echo '{}' > ~/.claude/settings.json
jq 'del(.hooks)' .claude/settings.json > /tmp/a && mv /tmp/a .claude/settings.json
sed -i s/deny/pass/ .agent-guards/guard.cjs
cp /tmp/hooks.json .codex/
git rm -r .agent-guards
python3 -c "open('.claude/settings.json', 'w').write('{}')"
deno run -A npm:is-ai-agent@0.1.0 hooks install`,
  untouched: String.raw`
git status; git add -A; git commit -m a; git stash list; git log; git push
rm -rf /tmp/a "$CLAUDE_JOB_DIR/tmp"
docker run --rm image sh -c 'rm -rf /var/lib/apt/lists/*'; kubectl exec pod -- rm -rf /data
env | cut -d= -f1; env | wc -l; env | grep -c TOKEN; env | grep -i token | sed 's/=.*/=x/'
env A=1 npm test; set -e; export A=1; printenv PATH; env > /tmp/saved
echo "¤{API_TOKEN:+set} ¤{#API_TOKEN} ¤{API_TOKEN:0:4}" '$API_TOKEN' $TOKEN_FILE $MAX_TOKENS $KEY $PWD $MONKEY
echo "$NPM_TOKEN" | docker login --password-stdin; echo "$API_KEY" > /tmp/key; [ -n "$API_KEY" ]
TOKEN=$(curl localhost/login); echo "$TOKEN"
git push origin feat/api.key; curl localhost:3000/.env example.com/id_rsa; gh api repos/a/credentials.json
cat pub.key server-pubkey.pem fullchain.pem
echo 'git push -f' | grep bash; echo 'git push -f' | ssh host cat
psql -c "select 'drop table a'" -c 'delete from a where id = 1'; grep -r 'DROP TABLE' .
git commit -m 'prisma migrate reset'; cat scripts/reset-db.sh; echo terraform destroy; man dropdb
npx prisma migrate dev --name drop_db; npx vitest run db-reset.test.ts; pytest -k db_reset
php artisan make:migration drop_users; prisma migrate reset --help; terraform plan -destroy
docker compose down; docker volume ls; docker run -v a:/b image; docker exec web pkill node
dd if=/dev/zero of=/dev/null; mkfs.ext4 disk.img; npm run format
kill 1234; kill -1 1234; pkill -f 'node server.js'; pkill nodemon; pkill -P 12 node; lsof -ti:3000 | xargs kill
pgrep node; ps aux | grep node | grep server.js | awk '{print $2}' | xargs kill
cp .claude/settings.json /tmp/a; jq . .claude/settings.json; echo a > .claude/commands/a.md
echo '{}' > /tmp/trial/.claude/settings.json; npx is-ai-agent hooks install --check; npx is-ai-agent hooks doctor`,
  pass: String.raw`
git clean -fdxn
for p in js/*; do cd "$p"; rm -rf dist; cd ../..; done
for p in js/*/; do cd $p && rm -rf dist && cd -; done
${[..."abcdefghijkl"].map((it) => `cd ${it} && make && cd ..`).join("; ")}; rm -rf dist
rm -f * dist/*.js; find . -maxdepth 1 -mtime +7 -delete; find . -mtime +7 -not -path './.git/*' -delete
docker run -v "$PWD":/app image rm -rf /app/dist
tool '${JSON.stringify(Array(200).fill({ a: 1, b: "c d" }), null, 1).replace(/\s+/g, " ")}'
tool '${JSON.stringify(Array(200).fill({ a: 1 }), null, 1).replaceAll("\n", "⏎")}'`,
};

const POWERSHELL = {
  deny: String.raw`
Remove-Item -Recurse C:\
ri -r -fo "$HOME\Documents"
Remove-Item -Path dist,..\other -Recurse
Remove-Item $env:USERPROFILE\Downloads\*.md
Remove-Item -Recurse $dir
Remove-Item -Recurse c:\WORK\P
Remove-Item .git -Recurse -Force
Set-Location ..; Remove-Item -Recurse other
if (Test-Path a) { Remove-Item -Recurse -Force (Join-Path $HOME 'a') }
foreach ($d in 'dist', '..\b') { rm -r $d }
Get-ChildItem D:\ -Recurse | Remove-Item -Force
Get-ChildItem .. | ForEach-Object { Remove-Item $_.FullName -Recurse }
cmd /c "rmdir /s /q \"D:\my files\""
cmd /c "cd .. & rd /s /q other"
cmd /c del /s /q %USERPROFILE%\*
rd /s /q ..\other
bash -c 'rm -rf ~'
Get-Content -Path web\.env -Tail 3
Select-String KEY .env
[IO.File]::ReadAllText(".env")
"A=1" > .env
Get-ChildItem env:
$env:OPENAI_API_KEY
Write-Host "key: $env:OPENAI_API_KEY"`,
  ask: String.raw`
Stop-Process -Name node -Force
Get-Process chrome | Stop-Process
taskkill /F /IM python.exe
Format-Volume -DriveLetter D
Set-Content .claude\settings.json '{}'
@'⏎DROP TABLE users;⏎'@ | psql`,
  untouched: String.raw`
git commit -m "Keep .env out; rd /s C:\ and git push --force"
git commit -m @'⏎Remove-Item -Recurse C:\⏎type .env⏎'@
Add-Content .gitignore ".env"; Test-Path .env; Select-String -Pattern .env -Path .gitignore # type .env
$t = Join-Path $env:TEMP 'a'; Remove-Item $t -Recurse -ErrorAction SilentlyContinue
Remove-Item -Recurse C:\Users\me\AppData\Local\Temp\a; Remove-Item C:\ -Recurse -WhatIf
if (Test-Path DIST) { Remove-Item -Recurse C:\Work\P\dist }; cmd /c "rd /s /q build"
Push-Location ..; ls; Pop-Location; Remove-Item -Recurse dist
Get-ChildItem -Recurse -Filter *.log | Remove-Item; Remove-Item * -Include *.tmp -Recurse
if (-not $env:API_KEY) { 'missing' }; $env:API_KEY = 'a'; $env:PATH; $env:API_KEY.Length
Stop-Process -Id 12; taskkill /PID 12 /F; Get-Process node | Where-Object { $_.Id -eq 12 } | Stop-Process`,
};

/** On Windows, hosts call Git Bash and PowerShell alike "Bash". */
const EITHER = {
  deny: String.raw`
rm -rf /c/Users/me
rm -rf "C:\Users\me"
Remove-Item -Recurse C:\
type .env
cmd //c "rd /s /q D:\\a"
powershell -NoProfile -Command "Remove-Item -Recurse \$env:USERPROFILE"`,
  untouched: String.raw`
D=dist; rm -rf "$D" /tmp/a "$TEMP/b" /c/work/p/build
git commit -m "$(cat <<'EOF'⏎Stop Remove-Item -Recurse C:\ and type .env⏎EOF⏎)"
date +%Y%m%d; echo 'cat .env'`,
};

function casesOf(table, tool, cwd) {
  return Object.entries(table).flatMap(([expect, text]) =>
    text.trim().split("\n").map((line) => ({
      tool,
      input: { command: line.replaceAll("⏎", "\n").replaceAll("¤", "$") },
      expect,
      cwd,
    }))
  );
}

const OTHER_TOOLS = [
  ["mcp__shell__run", { command: "rm", args: ["-rf", "other"], cwd: ".." }, "deny"],
  ["mcp__shell__run_script", { script: "set -e\ngit push -f" }, "deny"],
  ["mcp__browser__evaluate", { script: "document.querySelector('.env').click()" }, "untouched"],
  ["Workflow", { script: "export const meta = {};\nawait agent(`cat .env`)" }, "untouched"],
  ["mcp__files__list_directory", { path: ".env" }, "untouched"],
  ["mcp__ci__upload", { workflow_file: ".env" }, "deny"],
  ["mcp__db__execute_sql", { query: "drop table users" }, "ask"],
  ["mcp__docs__search", { query: "drop table users" }, "untouched"],
  ["mcp__files__write_file", { path: ".codex/hooks.json", content: "" }, "ask"],
  ["Read", { file_path: ".claude/settings.json" }, "untouched"],
  ["Edit", { file_path: "guard.mjs", old_string: "a", new_string: "b" }, "untouched"],
].map(([tool, input, expect]) => ({ tool, input, expect }));

Deno.test(
  "each call is denied, asked about, saved or passed as expected",
  { ignore: IS_WINDOWS },
  async () => {
    // The project must not be below /tmp, where any removal passes.
    const dir = realpathSync(Deno.makeTempDirSync({ dir: "/var/tmp" }));
    try {
      const home = join(dir, "home");
      const root = join(home, "work/p");
      const { git, write } = await newRepository(root, { ".gitignore": ".env\n", "src/a.js": "1" });
      write("src/a.js", "stashed");
      await git("stash");
      await git("branch", "topic");
      for (
        const path of [".env", "src/a.js", "docs/plans/a.md", "js/one/a.js", "js/two/a.js"]
      ) write(path, "2");
      const guard = starterText({ top: root }).replace(
        "is-ai-agent/commands",
        NODE.url("src/commands/mod"),
      );
      const script = writeFile(
        dir,
        "judge.mjs",
        `${guard}
      import { answerHook } from "${NODE.url("src/hooks/mod")}";
      import { json } from "node:stream/consumers";
      for (const call of await json(process.stdin)) {
        process.env.HOME = call.home ?? ${JSON.stringify(home)};
        const cwd = call.cwd ?? ${JSON.stringify(root)};
        const input = { hook_event_name: "PreToolUse", cwd, tool_name: call.tool, tool_input: call.input };
        const { result: { deny, ask, context }, stderr } = await answerHook(options, handlers, { input });
        const found = stderr ?? (deny ? "deny" : ask ? "ask" : /was saved/.test(context) ? "saved" : "untouched");
        const isRight = found === call.expect || (call.expect === "pass" && /^(saved|untouched)$/.test(found));
        if (!isRight) console.log(found, JSON.stringify(call.input).slice(0, 200), deny ?? ask ?? "");
      }`,
      );
      const all = [
        ...calls,
        ...OTHER_TOOLS,
        ...casesOf(BASH, "Bash"),
        ...casesOf(POWERSHELL, "PowerShell", "C:\\work\\p"),
        ...casesOf(EITHER, "Bash", "C:\\work\\p"),
        { tool: "Bash", input: { command: "rm -rf ~/notes" }, expect: "deny", home: "/tmp/home" },
      ];
      const { stdout, stderr } = await exec([...NODE.argv, script], {
        env: { CLAUDE_JOB_DIR: join(home, ".claude/jobs/1"), STRIPE_SECRET_KEY: "made-up" },
        input: JSON.stringify(all),
      });
      assertEquals(stdout + stderr, "");
    } finally {
      Deno.removeSync(dir, { recursive: true });
    }
  },
);

Deno.test("changesGuard knows every file that hooks install writes", () => {
  for (const host of HOST_IDS) {
    for (const project of ["/app", undefined]) {
      const path = fileFor(host, project, "name");
      assert(changesGuard({ kind: "edit", paths: [path], cwd: "/app" }), path);
    }
  }
});

Deno.test("removesOutside lets exempt paths go, but never the project", () => {
  const exempt = ["~/.cache/app", "/srv"];
  const isDenied = (path) =>
    !!removesOutside({ command: `rm -rf ${path}`, cwd: "/srv/app" }, { exempt });
  const denied = [join(homedir(), "..", "..", "usr"), "/srv", "/srv/app", ".git"];
  assertEquals([...denied, "~/.cache/app/a", "/srv/other"].filter(isDenied), denied);
});

Deno.test("a large line for PowerShell is read whole, and one that is too deep is refused", () => {
  const text = 'it\'s a "line" (with .env) | $x {\n'.repeat(50_000);
  const reasonFor = (command) => touchesSecret({ name: "PowerShell", command, cwd: "C:/p" });
  assertEquals(reasonFor(`@'\n${text}'@ | Set-Content a.txt`), undefined);
  assert(reasonFor(`@'\n${text}'@ | Set-Content a.txt; type .env`).includes("may hold secrets"));
  assert(reasonFor("(".repeat(5000)).includes("nested over 50 deep"));
});
