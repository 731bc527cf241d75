// `check` says OK only on evidence from after the edit, and "not OK" only for what stands now.

import { assert, assertEquals, assertMatch } from "@std/assert";
import { appendFileSync, readFileSync, rmSync, statSync } from "node:fs";
import { ERROR, serving, verdict, watching } from "../support/checks.ts";
import { eventually, PATHS, writeFile } from "../support/processes.ts";
import { freePort, ONCE, testServers } from "../support/servers.ts";

const SOON = ["--timeout", "4s"];

testServers("an edit that the server never loads is no OK, whatever the file", async (project) => {
  const { save, check } = await serving(project, {}, { TICK: "1" });
  assertEquals((await check()).code, 0);
  for (const name of ["NOTES.md", "eslint.config.js", ".env.example"]) save(name, "x");
  assertEquals((await check()).code, 0);
  for (const name of ["app.js", "views/page.frobnicate", "Procfile"]) {
    save(name, "broken (");
    for (const _ of ["once", "again"]) {
      const { code, reason } = await check(...SOON);
      assertEquals(code, 2);
      assert(reason.includes(name) && reason.includes("run restart"), reason);
    }
  }
  await project.asAgent("restart");
  assertEquals((await check()).code, 0);
}, ONCE);

testServers("a changed page shows that its own file was loaded, and no other", async (project) => {
  const { save, check } = await serving(project);
  await check();
  save("public/index.html", "changed");
  assertEquals((await check()).code, 0);
  save("app.js", "broken (");
  save("public/index.html", "changed again");
  assertMatch((await check(...SOON)).reason, /the edit to app\.js\. /);
}, ONCE);

testServers(
  "the old code's failure is asked about again once a reloader has had its turn",
  async (project) => {
    // As Python does, it reads the new file to show the old code's stack. It reloads a second after a save.
    const script = `const fs = require("fs");
    require("http").createServer((_, response) => {
      const age = Date.now() - fs.statSync("lib.py").mtimeMs;
      if (!fs.readFileSync("lib.py", "utf8") || age > 1000) return response.end("fine");
      setTimeout(() => response.writeHead(500).end("old code"), 1400 - age);
    }).listen(0, function () { console.log("http://localhost:" + this.address().port); })`;
    writeFile(project.cwd, "lib.py", "");
    await project.agentRuns(["run", "--", PATHS.node, "-e", script]);
    writeFile(project.cwd, "lib.py", "repaired");
    assertEquals(verdict(project, await project.asAgent("check")), [0]);
  },
  ONCE,
);

testServers("a watcher that takes 2 s is waited for", async (project) => {
  const { save, check } = await watching(project, { DELAY: "2000" });
  save(ERROR);
  assertEquals(verdict(project, await check()), [1, "error source.ts:2"]);
}, ONCE);

testServers("an error ends when the server has reacted, and not before", async (project) => {
  const { save, check } = await watching(project);
  save(ERROR);
  await check();
  writeFile(project.cwd, "NOTES.md", "x");
  assertEquals(verdict(project, await check()), [1, "error source.ts:2"]);
  save("this gets no answer");
  assertEquals(verdict(project, await check(...SOON)), [2, "error source.ts:2"]);
  save("print:words that it never printed before");
  assertEquals((await check()).code, 2);
  save("print:fertig in 5 ms");
  assertEquals(verdict(project, await check()), [0]);
}, ONCE);

for (const BAR of ["100%", "[=====>]"]) {
  testServers(`an error a moment after the progress bar ${BAR} is found`, async (project) => {
    const { save, check } = await watching(project, { BAR });
    save(ERROR.replace("print", "bar"));
    assertEquals(verdict(project, await check()), [1, "error source.ts:2"]);
  }, ONCE);
}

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
    "App.vue": "",
  };
  for (const [name, text] of Object.entries(files)) save(name, text);
  await check("--no-browser");
  const asked = readFileSync(`${project.cwd}/requests.log`, "utf8").match(/(?<=@fs.*\/)[^/\n]+$/gm);
  assertEquals([...new Set(asked)].sort(), ["App.vue", "main.css"]);
}, ONCE);

testServers("a fresh error is not OK although the request hangs", async (project) => {
  const { save, check } = await watching(project);
  save(ERROR);
  // A check that waited for the answer would outlast the test's own limit.
  assertEquals(verdict(project, await check("/hang", "--timeout", "1h")), [1, "error source.ts:2"]);
}, ONCE);

testServers("an error from cached code ends when the same request succeeds", async (project) => {
  const { save, check } = await serving(project, { "app.js": "broken" });
  assertEquals(verdict(project, await check("/cached")), [1, "error app.js:1"]);
  save("app.js", "");
  assertEquals(verdict(project, await check("/cached")), [0]);
}, ONCE);

testServers("what each request prints is no sign, however fast it comes", async (project) => {
  const { save, check } = await serving(project, { "app.js": "broken" }, { CHATTY: "1" });
  await check();
  save("app.js", "still broken");
  assertEquals((await check()).code, 2);
}, ONCE);

testServers(
  "old code that reads the new file for its stack has not loaded the edit",
  async (project) => {
    const { save, check } = await serving(project, {}, { RELOADS: "1" });
    save("app.js", "repaired");
    assertEquals(verdict(project, await check("/traced")), [0]);
  },
  ONCE,
);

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
    assertEquals((await project.asAgent("check")).code, 2);
    writeFile(project.cwd, "word.cjs", "// newer");
    writeFile(project.cwd, "again.log", "");
    assertEquals((await project.asAgent("check")).code, 0);
  },
  ONCE,
);
