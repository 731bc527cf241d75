// `check` says OK only on evidence from after the edit, and "not OK" only for what stands now.

import { assert, assertEquals, assertMatch } from "@std/assert";
import { appendFileSync, readFileSync, rmSync, statSync } from "node:fs";
import { ERROR, serving, verdict, watching } from "../../support/checks.ts";
import { eventually, PATHS, writeFile } from "../../support/processes.ts";
import { freePort, ONCE, testServers } from "../../support/servers.ts";

testServers("an edit that the server never loads is no OK, whatever the file", async (project) => {
  const { save, server, check } = await serving(project, {}, { TICK: "1" });
  assertEquals((await check("--no-restart")).code, 0);
  for (const name of ["app.js", ".hidden/page.frobnicate", "NOTES.md"]) {
    save(name, "broken (");
    const { code, reason } = await check("--no-restart");
    assertEquals(code, 2);
    assert(reason.includes(name) && reason.includes("run restart"), reason);
  }
  assertEquals((await project.asAgent("status")).pid, server.pid);
  const { code, restarted } = await check();
  assertEquals([code, restarted], [0, true]);
}, ONCE);

testServers("a changed page shows that its own file was loaded, and no other", async (project) => {
  const { save, check } = await serving(project);
  save("public/index.html", "changed");
  assertEquals((await check("--no-restart")).code, 0);
  save("app.js", "broken (");
  save("public/index.html", "changed again");
  assertMatch((await check("--no-restart")).reason, /the edit to app\.js, /);
}, ONCE);

testServers("an error outlasts the log that held it", async (project) => {
  const { save, server, check } = await watching(project);
  save(ERROR);
  await check();
  for (const _ of [1, 2, 3]) {
    appendFileSync(server.log_file, `${"GET /filler ".repeat(40)}\n`.repeat(11_000));
    await eventually(() => statSync(server.log_file).size < 1e6);
  }
  assert(!(await project.asAgent("logs", "--tail", "100000")).output.includes("TS1"));
  assertEquals(verdict(project, await check("--timeout", "60s")), [1, "error source.ts:2"]);
}, ONCE);

testServers("a line of the start and a stray request are only warnings", async (project) => {
  const { server, check } = await serving(project, {}, { AT_START: "Error: no telemetry" });
  assertEquals(verdict(project, await check()), [0, "warning"]);
  await (await fetch(`${server.url}throws`)).text();
  assertEquals(verdict(project, await check()), [0, "warning", "warning app.js:3"]);
  assertEquals(verdict(project, await check("/throws")).slice(0, 1), [1]);
}, ONCE);

testServers("a 404 is a warning at the root, and an error for a named path", async (project) => {
  const { check } = await serving(project, { "public/index.html": null });
  assertEquals(verdict(project, await check()), [0, "warning"]);
  assertEquals(verdict(project, await check("/")), [1, "error"]);
}, ONCE);

testServers("every URL and each page's scripts are requested", async (project) => {
  const files = { "public/index.html": '<script src="/a.js"></script>', "public/a.js": "" };
  const { save, check } = await serving(project, files, { PORTS: "2" });
  const { code, responses, looked } = await check("--no-browser");
  assertEquals([code, responses.length, looked.scripts, looked.browser], [0, 2, 2, false]);
  save("second_fails.log", "");
  const { problems } = await check("--no-browser");
  assertEquals(problems.map(({ text }) => text), ["the flux capacitor is empty"]);
  rmSync(`${project.cwd}/second_fails.log`);
  rmSync(`${project.cwd}/public/a.js`);
  assertMatch((await check("--no-browser")).problems[0].message, /a\.js answered 404$/);
}, ONCE);

testServers(
  "a second server is requested although it came long after the first",
  async (project) => {
    const script = `const serve = (status, then) => require("http").createServer((_, response) => {
      then?.();
      then = undefined;
      response.writeHead(status).end();
    }).listen(0, function () { console.log("http://localhost:" + this.address().port); });
    serve(200, () => serve(500));`;
    const { url } = await project.agentRuns(["run", "--", PATHS.node, "-e", script]);
    await (await fetch(url)).text();
    await eventually(async () => (await project.asAgent("status")).urls.length === 2);
    const { code, responses } = await project.asAgent("check");
    assertEquals([code, responses.map(({ status }) => status)], [1, [200, 500]]);
  },
  ONCE,
);

testServers("a compiler is asked only for files that it can take alone", async (project) => {
  const { save, check } = await serving(project, {
    "public/index.html": '<script src="/@vite/client"></script>',
    "public/@vite/client": "",
  });
  const files = {
    "views/page.frobnicate": "",
    ".env": "A=1",
    "main.css": '@import "./buttons.css";',
    "buttons.css": "",
    "_colours.scss": "",
    "App.test.tsx": "",
    "+App.vue": "",
  };
  for (const [name, text] of Object.entries(files)) save(name, text);
  await check("--no-browser");
  const asked = readFileSync(`${project.cwd}/requests.log`, "utf8").match(/(?<=@fs.*\/)[^/\n]+$/gm);
  assertEquals([...new Set(asked)].sort(), ["+App.vue", "main.css"]);
}, ONCE);

testServers("a fresh error is not OK although the request hangs", async (project) => {
  const { save, check } = await watching(project);
  save(ERROR);
  // A check that waited for the answer would outlast the test's own limit.
  assertEquals(verdict(project, await check("/hang", "--timeout", "1h")), [1, "error source.ts:2"]);
}, ONCE);

testServers(
  "a new process that listens has loaded the edit, though it prints nothing",
  async (project) => {
    const port = freePort();
    const server =
      `require("./word.cjs"); require("http").createServer((_, it) => it.end()).listen(${port}, "127.0.0.1");`;
    writeFile(project.cwd, "app.cjs", server);
    writeFile(project.cwd, "word.cjs", "");
    const loop =
      `while :; do "$0" app.cjs & until [ -e again.log ]; do sleep 0.1; done; rm again.log; kill $!; wait; done`;
    await project.started("--port", `${port}`, "--", "sh", "-c", loop, PATHS.node);
    writeFile(project.cwd, "word.cjs", "// new");
    assertEquals((await project.asAgent("check", "--no-restart")).code, 2);
    writeFile(project.cwd, "word.cjs", "// newer");
    writeFile(project.cwd, "again.log", "");
    assertEquals((await project.asAgent("check", "--no-restart")).code, 0);
    // The loop itself may have read an env file.
    writeFile(project.cwd, ".env", "A=1");
    writeFile(project.cwd, "again.log", "");
    assertMatch((await project.asAgent("check", "--no-restart")).reason, /the edit to \.env, /);
  },
  ONCE,
);
