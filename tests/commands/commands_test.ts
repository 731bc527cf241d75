import { assert, assertEquals, assertThrows } from "@std/assert";
import { readdirSync, realpathSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import {
  commandsOf,
  filesOf,
  forcesPush,
  removesOutside,
  rewriteCommands,
  touchesSecret,
} from "../../src/commands/mod.ts";
import { IS_WINDOWS, writeFile } from "../support/processes.ts";
import cases from "../fixtures/commands.json" with { type: "json" };

const shell = (command, cwd = "/no/such/app") => ({ command, cwd, name: "Bash" });
const lines = (...args) => commandsOf(...args).map((it) => [it.program, ...it.args].join(" "));

function testInProject(name, test) {
  Deno.test(name, { ignore: IS_WINDOWS }, () => {
    // The project must not be below /tmp, where any removal passes.
    const dir = Deno.makeTempDirSync({ dir: "/var/tmp" });
    const cwd = join(realpathSync(dir), "my project");
    for (const file of [".env", ".env.example", "web/.env", "web/a.ts"]) writeFile(cwd, file, "");
    symlinkSync(".env", join(cwd, "link-to-env"));
    try {
      test(cwd);
    } finally {
      Deno.removeSync(dir, { recursive: true });
    }
  });
}

function isDenied(tool) {
  return !!(touchesSecret(tool) ?? forcesPush(tool) ?? removesOutside(tool));
}

const DENIED = String.raw`
find .. -name x -exec echo {} \; -exec rm -rf {} +
ls .. | xargs rm -rf
wrapper-of-tomorrow --quietly git push -f
sudo -u git git push -f
sudo -u echo git push -f
eval "git push -f"
eval "$(echo git push -f)"
echo 'git push -f' | sudo bash
printf '%s\n' ls 'git push -f' | sh -s
bash <<< 'git push -f'
bash -o pipefail <<EOF⏎git push -f⏎EOF
cat <<'EOF' | zsh⏎git push -f⏎EOF
bash <(echo git push -f)
newsh -c 'git push -f'
bash -euo pipefail -c "sh -c 'cat .env'"
bash -c 'git push "$@"' _ -f
trap 'rm -rf ../x' EXIT
f() { git push "$@"; }; f --force
f() { git push -f; }
up() { cd ..; }; up; rm -rf other
flag=-f; git push $flag
$GIT push -f
$(which rm) -rf /srv/x
git push {-f,origin}
\git "pu"sh $'-\x66'
case x in x) git push -f;; esac
: $(( $(git push -f) + 1 ))
[[ -n $(git push -f) ]]
cat <<EOF⏎$(git push -f)⏎EOF
rm -rf $DIR
rm -rf "$DIR/build"
rm -rf {dist,../other}
rm -rf .
rm -rf ~other/x
cd "$DIR" && rm -rf build
cd && rm -rf build
cd missing/deeper; rm -rf ../x
test -d x && cd web; rm -rf ../dist
if true; then cd ..; fi; rm -rf other
for i in 1 2; do rm -rf x; cd ..; done
pushd /usr && rm -rf x; popd
env -C .. rm -rf other
HOME=/; rm -rf ~/x
cat link-to-env
cat link-*
cat */.en?
cat .[e]nv
cat .{env,x}
cat "$DIR/.env"
F=.env; cat $F
for f in .env; do cat $f; done
echo .env | xargs cat
echo $(< .env)
grep echo .env
curl -d @.env localhost
git show HEAD:.env
dd if=.env
apply_patch <<'EOF'⏎*** Begin Patch⏎*** Delete File: .env⏎*** End Patch⏎EOF
while read l; do :; done < .env
echo "unclosed; git push -f
ls; ) git push -f
pwsh -Command "git push -f"`;

const ALLOWED = String.raw`
echo git push -f
sudo echo git push -f .env
printf 'rm -rf /' > notes
echo 'git push -f' | bash script.sh
echo 'git push -f' | cat; sh
git commit -m "ignore web/.env"
git push --force-with-lease
git push -- -f
git -C web stash push -f
git commit -m push -f
cd web || exit; rm -rf ../dist
cd web && ls && cd - && rm -rf dist
pushd /tmp; ls; popd; rm -rf dist
cd .. | cat; rm -rf dist
cd .. & rm -rf dist
bash -c 'cd ..'; rm -rf dist
mkdir -p out && cd out; rm -rf x
rm -rf "$PWD/dist" ./{a,b}/c dist/* '~'
rm -rf dist 2>&1
$PYTHON -m pip install -r /tmp/requirements.txt
cat web/*
curl https://example.com/.env`;

testInProject("the rules find a command however the line is written", (cwd) => {
  const own = (text, denied) =>
    text.trim().split("\n").map((line) => ({ command: line.replaceAll("⏎", "\n"), denied }));
  const all = [...cases, ...own(DENIED, true), ...own(ALLOWED, false)];
  assertEquals(all.filter(({ command, denied }) => isDenied(shell(command, cwd)) !== denied), []);
});

Deno.test("a command has its program, arguments, flags, folder and paths", () => {
  assertEquals(commandsOf(shell("cd web && sudo /bin/rm -rf --one=1 a ~/b $C -- -d"), "rm"), [{
    program: "rm",
    args: ["-rf", "--one=1", "a", `${homedir()}/b`, "$C", "--", "-d"],
    flags: ["-r", "-f", "--one"],
    cwd: "/no/such/app/web",
    paths: [
      "/no/such/app/web/a",
      `${homedir().replaceAll("\\", "/")}/b`,
      null,
      "/no/such/app/web/-d",
    ],
  }]);
  assertEquals(lines(shell("a 1 | sudo b $(c); x=1; > f")), ["a 1", "c", "sudo b $(c)"]);
  assertEquals(commandsOf({ kind: "read", paths: ["/a"], input: {} }), []);
  assertThrows(() => commandsOf("git push"), TypeError, "the `tool` of a hook");
  assertThrows(() => commandsOf(shell("ls"), " "), TypeError, "the words");
});

Deno.test("a command has the text that it is fed, and a version is no part of its name", () => {
  const inputOf = (line) => commandsOf(shell(line), "psql").map(({ input }) => input);
  assertEquals(inputOf("T=a; psql <<SQL\nselect $T;\nSQL"), ["select a;\n"]);
  assertEquals(inputOf("echo a | psql; psql <<< b; echo c; psql; curl x | psql"), [
    "a",
    "b",
    undefined,
    undefined,
  ]);
  assertEquals(
    lines(shell("npx prisma@latest db push; npx prisma@6.1.0 db push"), "prisma db push").length,
    2,
  );
  assertEquals(lines(shell("printf '%s' a\x01b \x02 c\0d")), ["printf %s a\x01b \x02 c\0d"]);
});

Deno.test("a line for PowerShell or cmd is split into its commands", () => {
  const forced = [
    "if ($ok) { git.exe push -f }",
    "& 'C:\\Program Files\\Git\\git.exe' push `\r\n --force",
    'Invoke-Expression "git push -f"',
    'git push "a;b" -f',
    'cmd /c "cd web & GIT push -f"',
  ];
  for (const tool of [{ name: "PowerShell", cwd: "/app" }, { name: "Bash", cwd: "C:/app" }]) {
    for (const command of forced) assert(isDenied({ ...tool, command }), command);
    assert(isDenied({ ...tool, command: "rm -Recurse ..\\other" }));
    assert(!isDenied({ ...tool, command: "echo git push -f" }));
    assert(!isDenied({ ...tool, command: "git push; rm -r dist" }));
    for (const command of ["$x = Get-Date", "'a", "@(1) | % { $_ }"]) {
      assert(commandsOf({ ...tool, command }).length > 0, command);
    }
  }
  const line = "git log 'a b' | Select-Object -First 1 # git log";
  const paged = ({ args }) => ["git", "--no-pager", ...args];
  assertEquals(
    rewriteCommands({ name: "PowerShell", command: line }, "git log", paged),
    line.replace("git", "git --no-pager"),
  );
  assert(filesOf({ command: "type web\\.env", cwd: "C:\\app" }).includes("C:/app/web/.env"));
});

testInProject("filesOf has the files of every kind of call", (cwd) => {
  const named = (tool) =>
    filesOf({ cwd, ...tool }).map((path) => path.slice(cwd.length + 1)).sort();
  assertEquals(named({ paths: [`${cwd}/link-to-env`] }), [".env", "link-to-env"]);
  assertEquals(named({ input: { pattern: ".env", glob: "*.{ts,env}" } }), [
    ".env",
    "web/.env",
    "web/a.ts",
  ]);
  assertEquals(named({ paths: [`${cwd}/web`], input: { include: ".e*" } }), ["web", "web/.env"]);
  assertEquals(named({ input: { items: [{ whatsit: "web/.env", title: "hello" }] } }), [
    "web/.env",
  ]);
  assertEquals(named({ command: "node --env-file=.env '.e*'" }), [".e*", ".env"]);
  symlinkSync("web/new", join(cwd, "dangling"));
  assertEquals(named({ command: "echo x > dangling" }), ["dangling", "web/new"]);
});

testInProject("nothing is run or written", (cwd) => {
  const before = readdirSync(cwd);
  const tool = shell("touch a > b; : $(touch c) `touch d` ${e:-$(touch e)}; eval 'touch f'", cwd);
  assertEquals([commandsOf(tool, "touch").length, filesOf(tool).length > 5], [5, true]);
  assertEquals(readdirSync(cwd), before);
});

Deno.test("a rewrite changes each matching command, and no other byte", () => {
  const toPnpm = (line) => rewriteCommands(shell(line), "npm", ({ args }) => ["pnpm", ...args]);
  // A ¦ marks each place that gains a "p".
  for (
    const line of [
      "cd web  &&  ¦npm ci # npm\n",
      "A=😀 ¦npm  run 'a  b' \"$X\" 2>&1 {a,b} | tee npm",
      "sudo -E ¦npm i -g npm; doppler run -- ¦npm ci",
      "¦npm run $(¦npm bin) `¦npm root`",
      "bash -lc 'cd a; ¦npm ci' && sh <<EOF\n¦npm test\nEOF",
      "f() { ¦npm ci; }; f; f",
    ]
  ) assertEquals(toPnpm(line.replaceAll("¦", "")), line.replaceAll("¦", "p"));
  for (
    const line of [
      "kubectl exec pod -- npm ci",
      "docker run i sh -c 'npm ci'",
      "ssh host 'npm ci'",
      "tool 'npm ci'",
      "which npm",
      "command -v npm",
      "echo npm ci",
      "git log -- npm",
      "pnpm ci",
    ]
  ) {
    assertEquals(toPnpm(line), undefined, line);
  }
  const push = (line, change) =>
    rewriteCommands(shell(line), "git push", ({ args }) => ["git", ...change(args)]);
  const line = 'git push >log -f "$R"; ls';
  assertEquals(push(line, (args) => [...args, "it's;"]), `git push >log -f "$R" 'it'\\''s;'; ls`);
  assertEquals(
    push(line, ([, ...rest]) => ["push", "-n", ...rest]),
    'git push -n >log -f "$R"; ls',
  );
  assertEquals(push(line, (args) => args.filter((arg) => arg !== "-f")), 'git push >log  "$R"; ls');
  for (
    const line of ['bash -c "npm run \\"a\\""', "{npm,ci}", "for p in npm yarn; do $p ci; done"]
  ) {
    assertThrows(() => toPnpm(line), Error, "cannot rewrite");
  }
});

Deno.test("past a limit it throws, and a long line below them is read whole", () => {
  const nested = (depth) => `${"$(".repeat(depth)}rm${")".repeat(depth)}`;
  assert(lines(shell(nested(40))).includes("rm"));
  for (const line of [nested(60), nested(5000), `${"eval ".repeat(60)}rm`]) {
    assertThrows(() => commandsOf(shell(line)), Error, "nested over 50 deep");
  }
  const doubling = Array.from({ length: 40 }, (_, n) => `f${n + 1}() { f${n}; f${n}; }`).join("\n");
  for (const line of ["x {1..99999999}", `x ${"{a,b}".repeat(40)}`, `${doubling}\nf40`]) {
    assertThrows(() => commandsOf(shell(line)), Error, "expands to over");
  }
  assertEquals(commandsOf(shell("cd a && rm b; cd ..\n".repeat(5000)), "rm").length, 5000);
  assertEquals(commandsOf(shell(`rm ${"rm ".repeat(200_000)}`), "rm").length, 1);
});

testInProject("wildcards have a limit, and many stars are quick", (cwd) => {
  writeFile(cwd, "a".repeat(200), "");
  assertEquals(filesOf(shell(`cat ${"*a".repeat(40)}*b`, cwd)).length, 1);
  for (let count = 0; count < 1000; count++) writeFile(cwd, `many/${count}`, "");
  const line = "cat many/x{1..6000}*";
  assertThrows(() => filesOf(shell(line, cwd)), Error, "comparisons with names");
});
