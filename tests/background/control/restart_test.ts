// `restart` must bring back the same server, or say why it cannot.

import { assert, assertEquals, assertMatch } from "@std/assert";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { eventually, PATHS, writeFile } from "../../support/processes.ts";
import {
  freePort,
  isAlive,
  ONCE,
  openProject,
  SERVER,
  testServers,
} from "../../support/servers.ts";

const APP =
  `require("http").createServer((_, it) => it.end()).listen(process.env.PORT ?? 0, "127.0.0.1");`;

testServers(
  "an ended server comes back on its port, and only with its variables",
  async (project) => {
    const PORT = freePort();
    const save = (text) => writeFile(project.cwd, "app.cjs", text);
    save(APP);
    await project.agentRuns(["run", "--", PATHS.node, "app.cjs"], {
      PORT: `${PORT}`,
      DATABASE: "s3cret",
      npm_anything: "1",
    });
    save("broken (");
    assertEquals((await project.asAgent("restart")).error.code, "ended-early");
    save(APP);
    const { error } = await project.asAgent("restart");
    assertEquals(error.code, "missing-variables");
    assertMatch(error.message, /It had DATABASE, which this shell lacks/);
    assert(!readFileSync(project.recordFile(), "utf8").includes("s3cret"));
    assertEquals((await project.agentRuns(["restart"], { DATABASE: "x", PORT: "1" })).port, PORT);
  },
  ONCE,
);

testServers(
  "a folder that was renamed or deleted is named, and its server left alone",
  async (project, { cli }, dir) => {
    const { pid } = await project.started("--", ...SERVER);
    renameSync(project.cwd, join(dir, "renamed"));
    const moved = openProject(cli, dir, "renamed");
    for (const command of ["check", "restart"]) {
      assertMatch(
        (await moved.asAgent(command)).error.message,
        /project has been deleted or renamed/,
      );
    }
    assertEquals([(await moved.asAgent("status")).folder_change, isAlive(pid)], ["gone", true]);
    await moved.asAgent("stop");
    assert(!isAlive(pid));
    mkdirSync(project.cwd);
  },
);

testServers(
  "a server of a folder that was made anew is not the folder's server",
  async (project) => {
    for (const command of [["restart"], ["run", "--", ...SERVER]]) {
      const { pid } = await project.started("--", ...SERVER);
      rmSync(project.cwd, { recursive: true });
      mkdirSync(project.cwd);
      assertEquals((await project.asAgent("status")).folder_change, "replaced");
      assertMatch((await project.asAgent("check")).error.message, /made anew/);
      await project.asAgent(...command);
      assertEquals([isAlive(pid), (await project.asAgent("check")).code], [false, 0]);
    }
  },
  ONCE,
);

testServers("a supervisor writes its deleted record again", async (project) => {
  const { pid } = await project.started("--", ...SERVER);
  const file = project.recordFile();
  rmSync(project.stateDir, { recursive: true });
  await eventually(() => existsSync(file));
  assertEquals((await project.asAgent("status")).pid, pid);
  await project.asAgent("stop");
  assert(!isAlive(pid));
}, ONCE);
