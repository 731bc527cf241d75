// A project folder with its own state folder, in which to run the server commands.

import { assertEquals } from "@std/assert";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readProcessTable } from "../../src/system/processes/processes.ts";
import { under } from "./fake_agent.ts";
import {
  eventually,
  exec,
  fromRoot,
  IS_WINDOWS,
  NODE,
  PATHS,
  RUNTIMES,
  start,
  testInFolder,
} from "./processes.ts";

export const SERVER = [PATHS.node, fromRoot("tests/support/server.cjs")];
export const AGENT = { CODEX_THREAD_ID: "thread-1" };
export const FORK = [PATHS.node, fromRoot("tests/support/fork.cjs")];
export const OPEN = [PATHS.node, fromRoot("tests/support/open.cjs")];
export const ONCE = { runtimes: [NODE] };
export const isAlive = (pid) => readProcessTable().find(pid) !== undefined;
export const ask = async (url) => await (await fetch(url)).json();

export async function kill(...pids) {
  for (const pid of pids) Deno.kill(pid, "SIGKILL");
  await eventually(() => !pids.some(isAlive));
}

/**
 * A port that is free now. It lies below those that the system gives out,
 * since one of those could go to another test's server in the meantime.
 */
export function freePort() {
  const port = 20_000 + Math.floor(Math.random() * 12_000);
  try {
    Deno.listen({ hostname: "127.0.0.1", port }).close();
    return port;
  } catch (error) {
    if (error instanceof Deno.errors.AddrInUse) return freePort();
    throw error;
  }
}

export function openProject(cli, dir, folder = "project") {
  const cwd = join(dir, folder);
  const stateDir = join(dir, "state");
  mkdirSync(cwd, { recursive: true });
  const options = (env) => ({ cwd, env: { IS_AI_AGENT_STATE_DIR: stateDir, ...env } });
  // An agent may be running these tests. The switch hides it, and a nearer one outranks it.
  const asPerson = (env) => options({ IS_AI_AGENT: "0", ...env });
  async function agentRuns(args, env, agent = "codex") {
    const { code, stdout, stderr } = await exec(
      under(agent, [...cli, ...args]),
      options({ ...AGENT, ...env }),
    );
    return { code, ...JSON.parse(stdout || stderr) };
  }
  const project = {
    cwd,
    stateDir,
    asPerson: (args, { env, input } = {}) => exec([...cli, ...args], { ...asPerson(env), input }),
    startAsPerson: (args, env) => start([...cli, ...args], asPerson(env)),
    options,
    personOptions: asPerson,
    /** The exit status, with the JSON of stdout or, for an error, of stderr. */
    asAgent: (...args) => agentRuns(args),
    agentRuns,
    async started(...args) {
      const server = await project.asAgent("run", ...args);
      assertEquals([server.code, server.error], [0, undefined]);
      return server;
    },
    /** The pid of each test server that was ever started here. */
    starts() {
      const file = join(cwd, "starts.txt");
      // The file is empty if a server was ended between creating it and writing to it.
      const text = existsSync(file) ? readFileSync(file, "utf8") : "";
      return text.split("\n").filter(Boolean).map(Number);
    },
    recordFile() {
      const files = readdirSync(stateDir, { recursive: true }).filter((name) =>
        name.endsWith(".json")
      );
      return join(stateDir, files.sort().at(-1));
    },
    record: () => JSON.parse(readFileSync(project.recordFile(), "utf8")),
    /** A live supervisor would write its own record over the changed one, so it is suspended. */
    editRecord(changes) {
      const { owner, end } = project.record();
      if (!end && isAlive(owner.pid)) Deno.kill(owner.pid, "SIGSTOP");
      writeFileSync(project.recordFile(), JSON.stringify({ ...project.record(), ...changes }));
    },
  };
  return project;
}

/** A test that gets a project on each runtime, and leaves no server behind. */
export function testServers(name, test, { runtimes = RUNTIMES, ignore = IS_WINDOWS } = {}) {
  for (const runtime of runtimes) {
    testInFolder(`${name} (${runtime.name})`, async (dir) => {
      const project = openProject(runtime.cli, dir);
      try {
        await test(project, runtime, dir);
      } finally {
        await openProject(NODE.cli, dir).asPerson(["stop", "--all"]);
        await kill(...project.starts().filter(isAlive));
      }
    }, { ignore });
  }
}
