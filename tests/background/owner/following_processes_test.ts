// A run owns all that the command starts, and leaves a supervisor's child alone.

import { assertEquals, assertStringIncludes } from "@std/assert";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { shellLine, writeFile } from "../../../scripts/support/project.ts";
import { sleep } from "../../../src/util/time.ts";
import { under } from "../../support/fake_agent.ts";
import { eventually, exec, PATHS, start } from "../../support/processes.ts";
import { AGENT, ask, FORK, isAlive, ONCE, SERVER, testServers } from "../../support/servers.ts";

testServers(
  "a server that detaches itself runs, until it is stopped or expires",
  async (project) => {
    const command = [...FORK, "leave", "tagged", ...SERVER, "--delay=300"];
    const server = await project.started("--", ...command);
    const { pid } = await ask(server.url);
    assertEquals([isAlive(server.pid), server.confirmed, (await project.asAgent("status")).code], [
      false,
      true,
      0,
    ]);
    assertEquals([(await project.asAgent("stop")).end_reason, isAlive(pid)], ["stopped", false]);
    await project.asAgent("run", "--ttl", "2s", "--", ...command);
    await eventually(() => project.record().end);
    assertEquals([project.record().end.reason, project.starts().filter(isAlive)], ["expired", []]);
  },
);

testServers(
  "children with no tag are followed by their parent and their session",
  async (project) => {
    const line = `(env -i ${shellLine(SERVER)} &); ${
      shellLine([...FORK, "stay", "bare", ...SERVER])
    }`;
    await project.started("--", "sh", "-c", line);
    await eventually(async () => (await project.asAgent("status")).urls.length === 2);
    await project.asAgent("stop");
    assertEquals(project.starts().filter(isAlive), []);
  },
);

testServers("a helper keeps no dead server running", async (project) => {
  const line = `sleep 60 & echo $! >> starts.txt; exec ${shellLine(SERVER)}`;
  const server = await project.started("--", "sh", "-c", line);
  await ask(`${server.url}quit`);
  await eventually(() => project.record().end);
  assertEquals([(await project.asAgent("status")).code, project.starts().filter(isAlive)], [1, []]);
}, ONCE);

testServers(
  "under a known supervisor or another run, run stays in the foreground",
  async (project, { cli }, dir) => {
    const inner = [...cli, "run", "--", "echo", "plain"];
    const script = writeFile(
      dir,
      "node_modules/@playwright/test/cli.js",
      'require("child_process").execFileSync(process.argv[2], process.argv.slice(3), { stdio: "inherit" })',
    );
    for (const argv of [under("turbo", inner), [PATHS.node, script, ...inner]]) {
      const { code, stdout } = await exec(under("codex", argv), project.options(AGENT));
      assertEquals([code, stdout], [0, "plain\n"]);
    }
    const { stdout } = await exec(
      under("turbo", under("codex", [...cli, "run", "--", ...SERVER])),
      project.options(AGENT),
    );
    assertEquals(JSON.parse(stdout).background, true);
    await project.asAgent("stop");

    // In another folder, and with the tag stripped.
    mkdirSync(join(project.cwd, "app"));
    const line = `cd app; unset IS_AI_AGENT_SERVER; ${
      shellLine([...cli, "run", "--", ...SERVER])
    }; :`;
    const { pid } = await ask((await project.started("--", "sh", "-c", line)).url);
    assertEquals(
      JSON.parse((await project.asPerson(["stop", "--all", "-ojson"])).stdout).length,
      1,
    );
    assertEquals(isAlive(pid), false);
  },
  ONCE,
);

testServers("an agent that only the process tree shows gets a detached server", async (project) => {
  const { background, agent } = await project.agentRuns(["run", "--", ...SERVER], {
    CODEX_THREAD_ID: "",
  }, "cline");
  assertEquals([background, agent], [true, "cline"]);
}, ONCE);

testServers(
  "--with-agent ends the server with the agent, or says that it cannot",
  async (project, { cli }) => {
    const run = shellLine([...cli, "run", "--with-agent", "--", ...SERVER]);
    const { seen, done } = start(
      under("codex", ["sh", "-c", `${run}; until [ -e end ]; do sleep 0.05; done`]),
      project.options(),
    );
    const server = JSON.parse(await eventually(() => seen.stdout));
    await sleep(1200);
    assertEquals([server.with_agent, (await ask(server.url)).pid], [true, server.pid]);
    writeFile(project.cwd, "end", "");
    await done;
    await eventually(() => project.record().end);
    assertEquals([project.record().end.reason, isAlive(server.pid)], ["stopped", false]);

    const { stdout, stderr } = await project.asPerson([
      "run",
      "--background",
      "--with-agent",
      "-ojson",
      "--",
      ...SERVER,
    ]);
    assertStringIncludes(stderr, "no agent's process");
    assertEquals([JSON.parse(stdout).with_agent, typeof JSON.parse(stdout).expires_at], [
      false,
      "string",
    ]);
  },
);
