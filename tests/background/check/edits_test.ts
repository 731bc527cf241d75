// What `check` counts as an edit, and where it looks for an edit's errors.

import { assertEquals, assertMatch } from "@std/assert";
import { mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { scan } from "../../../src/background/check/scan.ts";
import { textOf } from "../../../src/background/check/sources.ts";
import { findingsIn } from "../../../src/problems/findings.ts";
import { filesOf, serving } from "../../support/checks.ts";
import { eventually, exec, IS_WINDOWS, testInFolder, writeFile } from "../../support/processes.ts";
import { ONCE, testServers } from "../../support/servers.ts";

testInFolder("every file is a source, unless git ignores it", async (dir) => {
  // The second kind is for outside a repository.
  const kinds = {
    "a.frobnicate": "source",
    "NOTES.md": "source",
    "tests/a.test.ts": "source",
    "logo.png": "source",
    "build/config.js": "source",
    ".vitepress/config.ts": "source",
    ".frobnicator/settings": "source",
    ".env.local": "source",
    "made/.env": "source",
    "made/a.js": "ignored source",
    "dist/a.js": "source ignored",
    ".angular/cache/a.js": "none",
  };
  const root = join(dir, "p");
  for (const path of Object.keys(kinds)) writeFile(root, path, "");
  writeFile(root, ".gitignore", "made/\n.env*\n.angular\n");
  function expect(which) {
    const found = scan(root);
    for (const [path, kind] of Object.entries(kinds)) {
      const seen = { true: "source", false: "ignored" }[found.get(join(root, path))] ?? "none";
      assertEquals(seen, kind.split(" ").at(which), path);
    }
  }
  expect(-1);
  // A repository of dotfiles above the project ignores all of it.
  writeFile(dir, ".gitignore", "*\n");
  await exec(["git", "init", "-q"], { cwd: dir });
  expect(-1);
  await exec(["git", "init", "-q"], { cwd: root });
  expect(0);
}, { ignore: IS_WINDOWS });

testInFolder("what a project links to is part of it, and a tool's cache is no place", (temp) => {
  const dir = Deno.realPathSync(temp);
  writeFile(dir, "web/package.json", { dependencies: { "@a/ui": "*" } });
  writeFile(dir, "ui/package.json", { dependencies: { util: "*", "@a/ui": "*" } });
  mkdirSync(join(dir, "node_modules/@a"), { recursive: true });
  for (const name of ["ui", "util", "other"]) writeFile(dir, `${name}/a.ts`, "");
  symlinkSync(join(dir, "ui"), join(dir, "node_modules/@a/ui"));
  for (const name of ["util", "other"]) {
    symlinkSync(join(dir, name), join(dir, "node_modules", name));
  }
  writeFile(dir, "shared/a.ts", "");
  symlinkSync("../shared", join(dir, "web/shared"));
  symlinkSync("../web", join(dir, "shared/loop"));
  symlinkSync("..", join(dir, "web/above"));
  const cached = writeFile(dir, "web/.angular/cache/a.js", "");
  const files = filesOf(join(dir, "web"));
  const edited = files.edits.map(({ path }) => relative(dir, path)).filter((it) =>
    it.endsWith("ts")
  );
  assertEquals(edited.sort(), ["shared/a.ts", "ui/a.ts", "util/a.ts"]);
  const fileOf = (text) => findingsIn([{ text, time: 1 }], files)[0].problem.file;
  assertEquals(fileOf("Error: no, in ../ui/a.ts"), join(dir, "ui/a.ts"));
  assertEquals(fileOf(`Error: no\n    at f (${cached}:1:1)`), null);
}, { ignore: IS_WINDOWS });

testServers("a deletion is an edit, even before the first check", async (project) => {
  const { check } = await serving(project);
  rmSync(join(project.cwd, "app.js"));
  assertMatch((await check("--no-restart")).reason, /the edit to app\.js, /);
  assertEquals([(await check()).restarted, (await check()).restarted], [true, false]);
}, ONCE);

testServers("an edit that lands during another check is not lost", async (project) => {
  const { save, check } = await serving(project, { "requests.log": "" });
  const first = check("/slow");
  await eventually(() => readFileSync(join(project.cwd, "requests.log"), "utf8"));
  save("app.js", "broken (");
  await first;
  assertMatch((await check("--no-restart")).reason, /the edit to app\.js, /);
}, ONCE);

testServers("a file that the server writes for each request is no edit", async (project) => {
  const { check } = await serving(project, {}, { COUNTS: "1" });
  for (const _ of [1, 2, 3]) assertEquals((await check("--no-restart")).code, 0);
}, ONCE);

testServers("what the server writes as it starts is no edit", async (project) => {
  const { save, check } = await serving(project, {}, { WRITES: "300" });
  save("app.js", "new");
  assertEquals([(await check()).restarted, (await check()).restarted], [true, false]);
}, ONCE);

testServers("our own state is no edit, although it is in the project", async (project) => {
  const env = { IS_AI_AGENT_STATE_DIR: join(project.cwd, "state") };
  await serving(project, {}, env);
  try {
    for (const _ of [1, 2]) {
      assertEquals((await project.agentRuns(["check", "--no-restart"], env)).code, 0);
    }
  } finally {
    await project.agentRuns(["stop"], env);
  }
}, ONCE);

testInFolder("a file of over 5 MB is not read", (dir) => {
  const lengths = [5_000_000, 5_000_001].map((size) =>
    textOf(writeFile(dir, "a.js", "a".repeat(size)))?.length
  );
  assertEquals(lengths, [5_000_000, undefined]);
});

testServers("the page of an edited file is requested, also after a restart", async (project) => {
  const { save, check } = await serving(project);
  save("pages/missing.astro", "");
  save("app/api/pay/route.ts", "");
  assertMatch(
    (await check("--no-restart")).reason,
    /run restart and then check: is-ai-agent restart && is-ai-agent check$/,
  );
  await project.asAgent("restart");
  const { code, problems } = await check();
  assertEquals([code, problems], [0, []]);
  save("pages/throws.astro", "");
  assertEquals((await check()).responses.map(({ status }) => status), [200, 500]);
  const asked = readFileSync(join(project.cwd, "requests.log"), "utf8").trim().split("\n");
  assertEquals(new Set(asked), new Set(["GET /", "GET /missing", "GET /throws"]));
}, ONCE);

testServers("a page with a clock proves only an edit whose text it shows", async (project) => {
  const { save, check } = await serving(project, { "words.js": 'say("hello")' }, { WORDS: "1" });
  await check();
  save("words.js", 'say("good day")');
  assertEquals((await check("--no-restart")).code, 0);
  save("view.html", "<p>unused</p>");
  assertMatch((await check("--no-restart")).reason, /the edit to view\.html, /);
}, ONCE);

testServers("an invalid base of a page is ignored", async (project) => {
  const page = '<base href="http://[x"><script src="/gone.js"></script>';
  const { check } = await serving(project, { "public/index.html": page });
  assertMatch((await check()).problems[0].message, /gone\.js answered 404$/);
}, ONCE);
