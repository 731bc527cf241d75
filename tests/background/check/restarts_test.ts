// When `check` restarts a server, and what it makes of the new start.

import { assertEquals, assertMatch } from "@std/assert";
import { chmodSync } from "node:fs";
import { dirname } from "node:path";
import { serving, verdict } from "../../support/checks.ts";
import { fromRoot, PATHS, writeFile } from "../../support/processes.ts";
import { isAlive, ONCE, testServers } from "../../support/servers.ts";

testServers("the old code's failure is not judged, though it reads the file", async (project) => {
  const { save, check } = await serving(project, { "app.js": "broken" });
  assertEquals(verdict(project, await check()), [1, "error app.js:3"]);
  save("app.js", "repaired");
  const { code, restarted, problems } = await check();
  assertEquals([code, restarted, problems], [0, true, []]);
}, ONCE);

testServers("old code that hangs is restarted", async (project) => {
  const { save, check } = await serving(project, { "app.js": "hangs" });
  save("app.js", "repaired");
  assertEquals(verdict(project, await check()), [0]);
}, ONCE);

testServers("a start that fails is not OK, and is tried again after an edit", async (project) => {
  const { save, check } = await serving(project);
  save("app.js", "throws");
  const failed = await check();
  assertEquals([failed.restarted, ...verdict(project, failed)], [true, 1, "error app.js:1"]);
  assertMatch(failed.problems[0].message, /^the server has ended .*no start/);
  assertEquals(await check(), { ...failed, restarted: false });
  save("app.js", "exits");
  assertEquals(verdict(project, await check()), [1, "error app.js:7"]);
  save("app.js", "repaired");
  const { code, restarted } = await check();
  assertEquals([code, restarted], [0, true]);
});

testServers("a package script's server finds its command at every new start", async (project) => {
  const site = fromRoot("tests/support/site.cjs");
  const bin = writeFile(
    project.cwd,
    "node_modules/.bin/site",
    `#!/bin/sh\nexec ${PATHS.node} ${site}`,
  );
  chmodSync(bin, 0o755);
  const PATH = `${dirname(bin)}:/usr/bin:/bin`;
  await project.agentRuns(["run", "--", "site"], { PATH, npm_lifecycle_event: "dev" });
  for (const text of ["throws", "throws", "repaired"]) {
    writeFile(project.cwd, "app.js", text);
    const { code, restarted } = await project.asAgent("check");
    assertEquals([code, restarted], [text === "throws" ? 1 : 0, true]);
  }
}, ONCE);

testServers("an ended server whose variables are lost is not started", async (project) => {
  const { save, check } = await serving(project, {}, { ONLY_THEN: "1" });
  save("app.js", "throws");
  await check();
  save("app.js", "repaired");
  const { code, restarted, reason } = await check();
  assertEquals([code, restarted], [2, false]);
  assertMatch(reason, /the restart was refused: .*ONLY_THEN/);
}, ONCE);

testServers("a server that somebody has stopped stays down", async (project) => {
  const { save, check } = await serving(project);
  await project.asAgent("stop");
  save("app.js", "new");
  const { code, restarted } = await check();
  assertEquals([code, restarted, (await project.asAgent("status")).running], [1, false, false]);
}, ONCE);

testServers("a check whose time is up restarts nothing", async (project) => {
  const { save, server, check } = await serving(project);
  save("app.js", "new");
  assertEquals([(await check("--timeout", "100ms")).code, isAlive(server.pid)], [2, true]);
}, ONCE);

testServers("a 502 is waited out while the app boots", async (project) => {
  const { save, check } = await serving(project);
  save("app.js", "boots");
  assertEquals(verdict(project, await check()), [0]);
}, ONCE);

testServers("an app that dies in silence under a live watcher is not OK", async (project) => {
  writeFile(project.cwd, "public/index.html", "hello");
  const watcher = `"$0" "$1" 2>/dev/null; echo "exit code $?"; sleep 600`;
  const site = fromRoot("tests/support/site.cjs");
  await project.started("--timeout", "1h", "--", "sh", "-c", watcher, PATHS.node, site);
  writeFile(project.cwd, "app.js", "throws");
  await project.asAgent("restart");
  const { code, problems: [{ message, text }] } = await project.asAgent("check");
  assertEquals([code, message, text], [
    1,
    "the server had a URL, and now listens on none",
    "exit code 1",
  ]);
}, ONCE);

testServers("an error that every start prints stays a warning", async (project) => {
  const { save, check } = await serving(project, {}, { AT_START: "Error: no telemetry" });
  save("app.js", "new");
  assertEquals(verdict(project, await check()), [0, "warning"]);
}, ONCE);
