import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { existsSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fromRoot, IS_WINDOWS, writeFile } from "../../../scripts/support/project.ts";
import { readRun } from "../../../src/background/observe/runs.ts";
import {
  DENO,
  eventually,
  exec,
  IS_LINUX,
  NODE,
  PATHS,
  shellLine,
} from "../../support/processes.ts";
import {
  ask,
  isAlive,
  kill,
  ONCE,
  openProject,
  SERVER,
  testServers,
} from "../../support/servers.ts";
import recordV1 from "../../fixtures/server_record_v1.json" with { type: "json" };

/** Old enough for a start to tidy it away, if it may. */
function age(file, days = 40) {
  const then = new Date(Date.now() - days * 86_400_000);
  utimesSync(file, then, then);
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
    const old = age(project.recordFile(), 1);
    await project.started("--", ...SERVER);
    assertEquals([existsSync(old), existsSync(server.log_file)], [false, false]);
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
    JSON.stringify({
      ...record,
      end: null,
      owner: reused(owner),
      server: reused(server),
      members: [reused(server)],
    }),
  );
  assertEquals((await project.asAgent("status", "--name", "bystander")).code, 1);
  assertEquals((await project.asAgent("stop", "--name", "bystander")).stopped, false);
  await project.started("--name", "bystander", "--force", "--", ...SERVER);
  assertEquals((await ask(other.url)).pid, other.pid);
});

testServers("a damaged record is named, and never blocks a start", async (project) => {
  await project.started("--", ...SERVER);
  const everyone = { pid: -1, start: null };
  const damaged = JSON.stringify({ ...project.record(), owner: everyone, server: everyone });
  for (const text of ["", '{"version":1,"pro', "null", damaged]) {
    await project.asAgent("stop");
    writeFileSync(project.recordFile(), text);
    // A new record is empty for a moment, so only an old one is damaged.
    const file = age(project.recordFile(), 1);
    for (const command of ["status", "stop"]) {
      const { code, error } = await project.asAgent(command);
      assertEquals([code, error.code, error.message.includes(file)], [2, "cannot-tell", true]);
      const all = await project.asPerson([command, "--all"]);
      assertEquals([all.code, all.stderr.includes(file)], [2, true]);
    }
    assertEquals((await project.started("--", ...SERVER)).already_running, false);
  }
}, ONCE);

testServers("a server in another sandbox is neither killed nor forgotten", async (project) => {
  const server = await project.started("--", ...SERVER);
  const { machine, owner } = project.record();
  project.editRecord({ machine: { ...machine, pid_namespace: "pid:[1]" } });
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
  Deno.kill(owner.pid, "SIGCONT");
  await kill(server.pid);
  await eventually(() => JSON.parse(readFileSync(file, "utf8")).end);
}, { ignore: !IS_LINUX });

testServers("a slow reader does not report the launcher's old record", async (project) => {
  const { pid } = await project.started("--", ...SERVER);
  const current = project.record();
  const launcher = { pid: Deno.pid, start: "1" };
  project.editRecord({ owner: launcher, server: null, members: [], ready: false });
  // The supervisor takes over, and the launcher exits, just before the reader looks at processes.
  const { readTextFileSync } = Deno;
  Deno.readTextFileSync = (path) => {
    Deno.readTextFileSync = readTextFileSync;
    writeFileSync(project.recordFile(), JSON.stringify(current));
    return readTextFileSync(path);
  };
  const { state, record } = readRun(project.recordFile());
  assertEquals([state, record.server?.pid], ["running", pid]);
}, { ...ONCE, ignore: !IS_LINUX });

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
    urls: ["http://localhost:5173/"],
    confirmed: false,
    logs_command: null,
    with_agent: false,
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

testServers("a record's number can be any number", async (project) => {
  await project.asPerson(["run", "--", "true"]);
  age(writeFile(dirname(project.recordFile()), "999999999999.json", ""));
  const { pid } = await project.started("--", ...SERVER);
  assertEquals((await project.asAgent("status")).pid, pid);
}, ONCE);

testServers(
  "runs are pruned 30 days after their end or expiry, and none that lives",
  async (project) => {
    const files = {};
    const longAgo = "2020-01-01T00:00:00.000Z";
    const elsewhere = { end: null, machine: { host: "sandbox", boot_id: "b", pid_namespace: "n" } };
    const edits = {
      ended: {},
      recent: {},
      sandbox: { ...elsewhere, expires_at: longAgo },
      unknown: elsewhere,
    };
    const live = await project.started("--", ...SERVER);
    for (const name of Object.keys(edits)) {
      await project.asAgent("run", "--name", name, "--ttl", "0", "--", "false");
      files[name] = (await project.asAgent("status", "--name", name)).log_file.replace(
        /log$/,
        "json",
      );
    }
    for (const [name, file] of Object.entries(files)) {
      writeFileSync(
        file,
        JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), ...edits[name] }),
      );
      if (name !== "recent") age(file);
    }
    age(live.log_file.replace(/log$/, "json"));
    await project.asPerson(["status", "--all"]);
    assertEquals(
      Object.values(files).filter((file) => !existsSync(file)),
      [],
      "a read deletes nothing",
    );
    await project.asPerson(["run", "--name", "any", "--", "true"]);
    const listed = JSON.parse((await project.asPerson(["status", "--all", "-ojson"])).stdout);
    assertEquals(listed.map(({ name }) => name).sort(), ["default", "unknown"]);
    assertEquals(Object.keys(files).filter((name) => existsSync(dirname(files[name]))), [
      "recent",
      "unknown",
    ]);
  },
  ONCE,
);

for (const release of ["7fc328b", "a38fc6d"]) {
  const hasHistory =
    (await exec(["git", "cat-file", "-e", release], { cwd: fromRoot() }).catch(() => {}))?.code ===
      0;

  testServers(
    `a server that ${release} started has its status and logs, and can be stopped`,
    async (project, _, dir) => {
      await exec(
        ["sh", "-c", `git archive ${release} cli.ts src | tar -x -C ${shellLine([dir])}`],
        {
          cwd: fromRoot(),
        },
      );
      const released = openProject([...DENO.argv, join(dir, "cli.ts")], dir);
      for (const isSupervisorKilled of [false, true]) {
        const old = await released.started("--", "sh", "-c", `${shellLine(SERVER)}; :`);
        const supervisor = project.record().owner.pid;
        if (isSupervisorKilled) await kill(supervisor);
        const now = await project.asAgent("status");
        assertEquals([now.code, now.pid, now.url, now.confirmed], [0, old.pid, old.url, true]);
        assertStringIncludes((await project.asAgent("logs", "--tail", "1")).output, old.url);
        assertEquals((await project.asAgent("stop")).end_reason, "stopped");
        assertEquals([supervisor, ...project.starts()].filter(isAlive), []);
      }
      // A project may still have that release installed.
      const { pid } = await project.started("--", ...SERVER);
      assertEquals([(await released.asAgent("stop")).pid, isAlive(pid)], [pid, false]);
    },
    { ignore: IS_WINDOWS || !hasHistory },
  );
}
