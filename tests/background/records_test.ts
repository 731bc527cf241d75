import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { existsSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { eventually, IS_LINUX, NODE, PATHS, shellLine } from "../support/processes.ts";
import { ask, isAlive, openProject, SERVER, testServers } from "../support/servers.ts";
import recordV1 from "../fixtures/server_record_v1.json" with { type: "json" };

const ONCE = { runtimes: [NODE] };

async function kill(...pids) {
  for (const pid of pids) Deno.kill(pid, "SIGKILL");
  await eventually(() => !pids.some(isAlive));
}

/** Old enough for a start to tidy it away, if it may. */
function age(file) {
  utimesSync(file, new Date(2020, 0), new Date(2020, 0));
  return file;
}

testServers(
  "a server killed from outside is not running, and takes its group along",
  async (project) => {
    const server = await project.started("--", "sh", "-c", `${shellLine(SERVER)}; :`);
    await kill(server.pid);
    await eventually(() => project.record().end);
    const { code, exit_status } = await project.asAgent("status");
    assertEquals([code, exit_status, project.starts().filter(isAlive)], [1, 137, []]);
    const old = age(project.recordFile());
    await project.started("--", ...SERVER);
    assertEquals([existsSync(old), existsSync(server.log_file)], [false, false]);
  },
);

testServers(
  "after its supervisor is killed, a server is still seen and stopped",
  async (project) => {
    const server = await project.started("--", ...SERVER);
    await kill(project.record().owner.pid);
    const { code, pid, expires_at } = await project.asAgent("status");
    assertEquals([code, pid, expires_at], [0, server.pid, null]);
    assertEquals((await project.started("--", ...SERVER)).already_running, true);
    assertEquals([(await project.asAgent("stop")).stopped, isAlive(pid)], [true, false]);
  },
);

testServers("a reused pid is never signalled", async (project) => {
  const bystander = await project.started("--name", "bystander", "--", ...SERVER);
  const { owner, server } = project.record();
  await project.asAgent("stop", "--name", "bystander");
  const other = await project.started("--name", "other", "--", ...SERVER);
  const file = bystander.log_file.replace(/log$/, "json");
  const reused = (identity) => ({ pid: other.pid, start: `${identity.start}0` });
  const record = JSON.parse(readFileSync(file, "utf8"));
  writeFileSync(
    file,
    JSON.stringify({ ...record, end: null, owner: reused(owner), server: reused(server) }),
  );
  assertEquals((await project.asAgent("status", "--name", "bystander")).code, 1);
  assertEquals((await project.asAgent("stop", "--name", "bystander")).stopped, false);
  await project.started("--name", "bystander", "--force", "--", ...SERVER);
  assertEquals((await ask(other.url)).pid, other.pid);
});

testServers("a corrupt record never blocks a start", async (project) => {
  await project.started("--", ...SERVER);
  const everyone = { pid: -1, start: null };
  const damaged = JSON.stringify({ ...project.record(), owner: everyone, server: everyone });
  for (const text of ["", '{"version":1,"pro', "null", damaged]) {
    await project.asAgent("stop");
    writeFileSync(project.recordFile(), text);
    assertEquals((await project.asAgent("status")).code, 1);
    assertEquals((await project.started("--", ...SERVER)).already_running, false);
  }
}, ONCE);

testServers("a server in another sandbox is neither killed nor forgotten", async (project) => {
  const server = await project.started("--", ...SERVER);
  project.editRecord({ machine: { ...project.record().machine, pid_namespace: "pid:[1]" } });
  const file = age(project.recordFile());
  const status = await project.asAgent("status");
  assertEquals([status.code, status.state], [2, "unknown"]);
  for (const args of [["stop"], ["run", "--", ...SERVER]]) {
    const { code, error } = await project.asAgent(...args);
    assertEquals([code, error.code], [2, "cannot-tell"]);
    assertStringIncludes(error.message, file);
  }
  await project.started("--force", "--", ...SERVER);
  assertEquals([isAlive(server.pid), existsSync(file)], [true, true]);
  await kill(server.pid);
  await eventually(() => JSON.parse(readFileSync(file, "utf8")).end);
}, { ignore: !IS_LINUX });

testServers("a record from a later release is kept, and blocks no start", async (project) => {
  await project.started("--", ...SERVER);
  await project.asAgent("stop");
  project.editRecord({ version: 2 });
  const file = age(project.recordFile());
  assertEquals((await project.asAgent("stop")).error.code, "cannot-tell");
  await project.started("--", ...SERVER);
  assertEquals(existsSync(file), true);
}, ONCE);

testServers("a record from before a reboot is not running", async (project) => {
  const { pid } = await project.started("--", ...SERVER);
  project.editRecord({ machine: { ...project.record().machine, boot_id: "earlier" } });
  assertEquals([(await project.asAgent("stop")).stopped, isAlive(pid)], [false, true]);
  await kill(project.record().owner.pid, pid);
}, { ...ONCE, ignore: !IS_LINUX });

testServers("a stored record of version 1 opens whole", async (project) => {
  await project.asPerson(["run", "--", SERVER[0], "--version"]);
  writeFileSync(project.recordFile(), JSON.stringify(recordV1));
  assertEquals(await project.asAgent("status"), {
    code: 1,
    running: false,
    state: "ended",
    name: "default",
    project: "/home/user/project",
    command: ["vite", "--open"],
    pid: 4101,
    port: 5173,
    url: "http://localhost:5173/",
    background: true,
    started_at: "2026-12-25T08:00:00.000Z",
    uptime_s: null,
    expires_at: null,
    agent: "codex",
    session_id: "thread-1",
    log_file: null,
    exit_status: 143,
    end_reason: "expired",
    stop_command: null,
  });
}, { ...ONCE, ignore: false });

testServers("another user's record is not believed", async (project, _, dir) => {
  const server = await project.started("--", ...SERVER);
  const asOther =
    "data:text/javascript,const uid = process.getuid(); process.getuid = () => uid + 1";
  const other = openProject([PATHS.node, "--import", asOther, NODE.cli[1]], dir);
  for (const command of ["status", "stop"]) {
    assertMatch((await other.asAgent(command)).error.message, /another user's/);
  }
  assertEquals((await ask(server.url)).pid, server.pid);
}, ONCE);
