// An agent can find and steer its servers.

import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { shellLine, writeFile } from "../../../scripts/support/project.ts";
import { exec } from "../../support/processes.ts";
import { isAlive, ONCE, openProject, SERVER, testServers } from "../../support/servers.ts";

testServers(
  "the nearest server above is found, within the project",
  async (project, { cli }, dir) => {
    for (const folder of [".git", "vendor/lib/.git"]) {
      mkdirSync(join(project.cwd, folder), {
        recursive: true,
      });
    }
    const at = (folder) => openProject(cli, dir, folder);
    const top = await project.started("--", ...SERVER);
    const web = await at("project/web").started("--", ...SERVER);
    const outside = await at("project 2").started("--", ...SERVER);
    const pidFrom = async (folder) => (await at(folder).asAgent("status")).pid;
    assertEquals([
      await pidFrom("project/docs/a"),
      await pidFrom("project/web/src"),
      await pidFrom("project/vendor/lib"),
    ], [top.pid, web.pid, undefined]);
    assertStringIncludes((await at("project/web/src").asAgent("logs")).output, web.url);
    const listed = async (command) =>
      JSON.parse((await at("project/docs").asPerson([command, "--project", "-ojson"])).stdout).map((
        { pid },
      ) => pid).sort();
    assertEquals(await listed("status"), [top.pid, web.pid].sort());

    for (const stopped of [true, false]) {
      assertEquals(
        (await at("project/web/src").asAgent("stop")).stopped,
        stopped,
      );
    }
    assertEquals([await listed("stop"), isAlive(outside.pid)], [[top.pid], true]);
    const later = await project.started("--", ...SERVER);
    assertEquals(await pidFrom("project/web"), later.pid);
  },
  ONCE,
);

testServers(
  "a second package script takes its own name, and the same script is told how to stop",
  async (project) => {
    const script = (npm_lifecycle_event, manager, ...args) =>
      project.agentRuns(["run", "--", ...SERVER, ...args], {
        npm_lifecycle_event,
        npm_config_user_agent: `${manager}/1.0 node/v20`,
      });
    assertEquals((await script("dev", "pnpm")).stop_command, "pnpm exec is-ai-agent stop");
    const api = await script("dev:api", "yarn", "api");
    assertEquals([api.name, api.stop_command], [
      "dev-api",
      "yarn run is-ai-agent stop --name dev-api",
    ]);
    const { error } = await script("dev", "npm", "--other");
    assertEquals(error.code, "different-command");
    assertMatch(error.message, /Stop it first with: npx is-ai-agent stop$/);
    await project.asAgent("stop");
    const again = await script("dev:api", "bun", "api");
    assertEquals([again.already_running, again.pid], [true, api.pid]);
  },
  ONCE,
);

testServers(
  "a server whose folder is gone is stopped by its record",
  async (project, { cli }, dir) => {
    const gone = openProject(cli, dir, "gone");
    const { pid } = await gone.started("--", ...SERVER);
    const { code, stdout } = await exec([
      "sh",
      "-c",
      `rm -r ${shellLine([gone.cwd])}; ${shellLine(cli)} stop --all`,
    ], gone.personOptions());
    assertEquals([code, isAlive(pid)], [0, false], stdout);
    assertEquals((await project.asPerson(["status", "--all"])).code, 1);
  },
  ONCE,
);

testServers("the library starts, lists and stops as the command does", async (project, runtime) => {
  const code = `import * as api from "${runtime.url("src/background/mod")}";
    const command = ${JSON.stringify([...SERVER, "--delay=300"])};
    const { server } = await api.runServer({ command, background: true, timeoutMs: Infinity });
    const listed = api.listServers({ project: "." }).length;
    const { stopped, errors } = await api.stopServers({ project: "." });
    console.log(JSON.stringify([server.confirmed, server.logsCommand, listed, stopped[0].endReason, errors]));`;
  const { stdout, stderr } = await exec(
    [...runtime.argv, writeFile(project.cwd, "main.mjs", code)],
    project.personOptions(),
  );
  assertEquals(JSON.parse(stdout || stderr), [
    true,
    "is-ai-agent logs --tail 100",
    1,
    "stopped",
    [],
  ]);
});
