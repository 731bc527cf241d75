// A server survives the faults of its supervisor and its state folder.

import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { appendFileSync, cpSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { fromRoot, shellLine, writeFile } from "../../../scripts/support/project.ts";
import { DENO, eventually, exec, IS_LINUX, NODE, PATHS } from "../../support/processes.ts";
import {
  AGENT,
  ask,
  freePort,
  isAlive,
  kill,
  ONCE,
  openProject,
  SERVER,
  testServers,
} from "../../support/servers.ts";

const CAN_MOUNT = IS_LINUX &&
  (await exec(["unshare", "-rm", "mount", "-t", "tmpfs", "none", "/proc"]).catch(() => {}))
      ?.code === 0;

/** The JSON lines that a script prints, in a mount namespace of its own. `cli` is the command. */
async function withMounts(project, cli, script) {
  const { stdout, stderr } = await exec([
    "unshare",
    "-rm",
    "sh",
    "-c",
    `cli() { ${shellLine(cli)} "$@" 2>&1; }; ${script}`,
  ], project.options(AGENT));
  assertEquals(stderr, "");
  return stdout.trim().split("\n").map((line) => JSON.parse(line));
}

testServers(
  "after its supervisor is killed, a server keeps its stdin and its log, and can be stopped",
  async (project) => {
    const server = await project.started("--", ...SERVER, "--needs-stdin");
    await kill(project.record().owner.pid);
    await ask(`${server.url}say`);
    await eventually(async () => (await project.asAgent("logs")).output.includes("said"));
    const { code, pid, expires_at, confirmed } = await project.asAgent("status");
    assertEquals([code, pid, expires_at, confirmed], [0, server.pid, null, true]);
    assertEquals((await project.started("--", ...SERVER, "--needs-stdin")).already_running, true);
    assertEquals([(await project.asAgent("stop")).end_reason, isAlive(pid)], ["stopped", false]);
  },
);

testServers(
  "with the supervisor and the leader killed, and no pid recorded, the tag finds the rest",
  async (project) => {
    const server = await project.started("--", "sh", "-c", `${shellLine(SERVER)}; :`);
    await kill(project.record().owner.pid, server.pid);
    project.editRecord({ server: null, members: [], ready: false });
    assertEquals((await project.asAgent("status")).running, true);
    assertEquals([(await project.asAgent("stop")).stopped, project.starts().filter(isAlive)], [
      true,
      [],
    ]);
  },
  ONCE,
);

testServers(
  "a supervisor that is killed before the server is ready leaves nothing",
  async (project) => {
    const run = project.asAgent("run", "--port", `${freePort()}`, "--", ...SERVER, "--delay=60000");
    await eventually(() => project.starts().length > 0);
    await kill(project.record().owner.pid);
    assertEquals([(await run).error.code, project.starts().filter(isAlive)], ["cannot-start", []]);
    assertEquals((await project.asAgent("status")).running, false);
  },
);

testServers("the runtime's settings reach the server, and not the supervisor", async (project) => {
  writeFile(project.cwd, "setup.cjs", 'process.env.SET_UP = "yes";');
  const env = { NODE_OPTIONS: "--require ./setup.cjs", LONG: "é😀".repeat(15_000) };
  const seen = await ask((await project.agentRuns(["run", "--", ...SERVER], env)).url);
  assertEquals([seen.env.SET_UP, seen.env.LONG === env.LONG], ["yes", true]);
}, ONCE);

testServers("a supervisor's own error is shown", async (project, _, dir) => {
  cpSync(fromRoot("esm"), join(dir, "copy"), { recursive: true });
  writeFile(dir, "copy/package.json", { type: "module" });
  appendFileSync(
    join(dir, "copy/src/background/supervisor.js"),
    'if (process.env.IS_AI_AGENT_JOB_0) throw new Error("its own");',
  );
  const { error } = await openProject([PATHS.node, join(dir, "copy/cli.js")], dir).asAgent(
    "run",
    "--",
    ...SERVER,
  );
  assertEquals([error.code, (await project.asAgent("status")).end_reason], [
    "cannot-start",
    "cannot-start",
  ]);
  assertStringIncludes(error.output, "Error: its own");
}, ONCE);

testServers(
  "after the state folder is deleted, an old supervisor writes only its own",
  async (project) => {
    const old = await project.started("--", ...SERVER);
    const supervisor = project.record().owner.pid;
    // It is held up, so that the new run gets the file before it can write its own again.
    Deno.kill(supervisor, "SIGSTOP");
    rmSync(project.stateDir, { recursive: true });
    const fresh = await project.started("--", ...SERVER);
    Deno.kill(supervisor, "SIGCONT");
    await kill(old.pid);
    await eventually(() => !isAlive(supervisor));
    const { code, pid, log_file } = await project.asAgent("status");
    assertEquals([code, pid, log_file], [0, fresh.pid, old.log_file]);
  },
  ONCE,
);

testServers("with no hard links, runs at once still start one server", async (project, _, dir) => {
  const noLinks =
    'data:text/javascript,import fs from "node:fs"; fs.linkSync = () => { throw Object.assign(new Error(), { code: "EACCES" }) }';
  const android = openProject([PATHS.node, "--import", noLinks, NODE.cli[1]], dir);
  await Promise.all([1, 2, 3, 4].map(() => android.started("--", ...SERVER)));
  assertEquals(project.starts().length, 1);
}, ONCE);

testServers(
  "with no process table, status, stop and the expiry work through the supervisor",
  async (project, { cli }) => {
    const run = (flags) => `cli run ${flags} -- sh -c ${shellLine([`${shellLine(SERVER)}; :`])}`;
    const script = `mount -t tmpfs none /proc; ${run("")}; cli status; cli stop; ${run("--ttl 2s")}
    while cli status > /dev/null; do sleep 0.2; done; cli status`;
    const [started, status, stopped, , expired] = await withMounts(project, cli, script);
    assertEquals([status.running, status.url, status.confirmed], [true, started.url, false]);
    assertMatch(started.url, /^http:\/\/127/);
    assertEquals([stopped.end_reason, expired.end_reason, project.starts().filter(isAlive)], [
      "stopped",
      "expired",
      [],
    ]);
  },
  { ...ONCE, ignore: !CAN_MOUNT },
);

testServers(
  "a log that has filled the disk does not block the next start",
  async (project, { cli }) => {
    const script =
      `mkdir -p "$IS_AI_AGENT_STATE_DIR"; mount -t tmpfs -o size=256k none "$IS_AI_AGENT_STATE_DIR"
    cli run -- sh -c 'yes | head -c 1000000; exit 1'; cli run -- ${shellLine(SERVER)}; cli stop`;
    const [failed, started, stopped] = await withMounts(project, cli, script);
    assertEquals([!!failed.error, started.running, stopped.stopped], [true, true, true]);
  },
  { ...ONCE, ignore: !CAN_MOUNT },
);

testServers("Deno starts the supervisor from a vendored copy", async (project) => {
  const host = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    (request) =>
      new Response(readFileSync(fromRoot(new URL(request.url).pathname)), {
        headers: { "content-type": "application/typescript" },
      }),
  );
  const url = `http://127.0.0.1:${host.addr.port}/cli.ts`;
  writeFile(project.cwd, "deno.json", { vendor: true, lock: false });
  const main = writeFile(project.cwd, "main.ts", `import "${url}";`);
  await exec([PATHS.deno, "install", "--allow-import", "--entrypoint", main], project.options())
    .finally(() => host.shutdown());
  const server = await openProject([...DENO.argv, main], dirname(project.cwd)).started(
    "--",
    ...SERVER,
  );
  assertEquals((await ask(server.url)).pid, server.pid);
}, ONCE);
