// Commands that overlap, records that are damaged, and output that could be lost.

import { assert, assertEquals, assertMatch } from "@std/assert";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, exec, IS_LINUX, NODE, shellLine, writeFile } from "../../support/processes.ts";
import { ask, isAlive, kill, ONCE, SERVER, testServers } from "../../support/servers.ts";

const ON_LINUX = { ...ONCE, ignore: !IS_LINUX };
const lines = (from, to) =>
  Array.from({ length: to - from }, (_, index) => `${from + index} ${"x".repeat(50)}\n`).join("");

/** Starts a restart, and returns once the server is held in the middle of stopping. */
async function heldRestart(project) {
  const first = await project.started("--", ...SERVER, "--stops-on=go");
  const restart = project.asAgent("restart");
  await eventually(() => project.record().stopping);
  return { first, restart, release: () => writeFile(project.cwd, "go", "") };
}

testServers("restart keeps the time limit of a server that has ended", async (project) => {
  await project.started("--timeout", "90s", "--", ...SERVER, "--delay=3600");
  await project.asAgent("stop");
  const { url, pid } = await project.asAgent("restart");
  assertEquals([(await ask(url)).pid, project.record().timeout_ms], [pid, 90_000]);
}, ONCE);

testServers("a second restart, a run and a check all wait for the new server", async (project) => {
  const { first, restart, release } = await heldRestart(project);
  const others = [project.asAgent("restart"), project.asAgent("check", "--timeout", "60s")];
  others.push(project.asAgent("run", "--", ...SERVER, "--stops-on=go"));
  assertEquals((await project.asAgent("status")).state, "starting");
  release();
  const [one, two, check, run] = await Promise.all([restart, ...others]);
  assertEquals([one.code, two.code, check.code, run.already_running], [0, 0, 0, true]);
  assert(![one.pid, two.pid, run.pid].includes(first.pid));
  assertEquals(project.starts().filter(isAlive).length, 1);
}, ONCE);

testServers("a stop during a restart wins, and the restart says so", async (project) => {
  const { restart, release } = await heldRestart(project);
  const stop = project.asAgent("stop");
  await eventually(() =>
    existsSync(project.recordFile().replace(/json$/, `${project.record().id}.stop`))
  );
  release();
  assertEquals((await stop).stopped, true);
  assertMatch((await restart).error.message, /was stopped/);
  assertEquals([project.starts().length, project.starts().filter(isAlive)], [1, []]);
}, ONCE);

testServers(
  "a server whose record is cut is recovered, with or without its supervisor",
  async (project) => {
    for (const signal of ["SIGSTOP", "SIGKILL"]) {
      const { pid, url } = await project.started("--", ...SERVER);
      const file = project.recordFile();
      const { owner } = project.record();
      Deno.kill(owner.pid, signal);
      writeFileSync(file, readFileSync(file, "utf8").slice(0, 30));
      const status = await project.asAgent("status");
      assertEquals([status.code, status.pid, status.url, status.project], [
        0,
        pid,
        url,
        project.cwd,
      ]);
      assertEquals((await project.started("--", ...SERVER)).already_running, true);
      const { code } = await project.asPerson(["stop", "--all"]);
      assertEquals([code, isAlive(pid), (await project.asAgent("status")).code], [0, false, 1]);
    }
  },
  ON_LINUX,
);

testServers("stop --all names every server that it could not stop", async (project) => {
  const owners = [];
  for (const name of ["one", "two"]) {
    const { log_file, pid } = await project.started("--name", name, "--", ...SERVER);
    const file = log_file.replace(/log$/, "json");
    const record = JSON.parse(readFileSync(file, "utf8"));
    await kill(record.owner.pid, pid);
    owners.push(name);
    writeFileSync(
      file,
      JSON.stringify({ ...record, machine: { ...record.machine, pid_namespace: "x" } }),
    );
  }
  const { code, stderr } = await project.asPerson(["stop", "--all"]);
  assertEquals([code, owners.filter((name) => stderr.includes(`"${name}"`))], [2, ["one", "two"]]);
  assertEquals((await project.asPerson(["status", "--all"])).code, 2);
}, ON_LINUX);

testServers("a Node command that prints much and exits keeps its last line", async (project) => {
  const code = 'console.error("x".repeat(2e6)); console.error("the cause"); process.exit(3)';
  for (
    const command of [[...NODE.argv, "-e", code], [
      "sh",
      "-c",
      `${shellLine([...NODE.argv, "-e", code])}; exit`,
    ]]
  ) {
    assertMatch((await project.asAgent("run", "--", ...command)).error.output, /the cause\n$/);
  }
});

testServers("a program that empties the log loses nothing of it", async (project) => {
  const { log_file, url } = await project.started("--", ...SERVER);
  await eventually(() => existsSync(`${log_file}.times`));
  writeFileSync(log_file, "after\n");
  await eventually(() => existsSync(`${log_file}.1`));
  const { output } = await project.asAgent("logs");
  assertEquals(output, `Local: ${url}\nafter\n`);
}, ONCE);

testServers("logs --new gives each line once after a burst across the halves", async (project) => {
  const { log_file } = await project.started("--", ...SERVER);
  appendFileSync(log_file, lines(0, 80_000));
  await project.asAgent("logs", "--new");
  appendFileSync(log_file, lines(80_000, 115_000));
  await eventually(() => existsSync(`${log_file}.1`));
  assert((await project.asAgent("logs", "--new")).output === lines(80_000, 115_000));
}, ONCE);

const CAN_MOUNT = await exec(["unshare", "-rm", "mount", "-t", "tmpfs", "none", "/tmp"])
  .then(({ code }) => code === 0, () => false);

testServers(
  "a full disk is told by status, logs and check, also once it has room again",
  async (project, { cli }) => {
    const state = shellLine([project.stateDir]);
    const ours = shellLine(cli);
    const { stdout } = await exec([
      "unshare",
      "-rm",
      "sh",
      "-c",
      `
    mkdir ${state}; mount -t tmpfs -o size=256k none ${state}
    ${ours} run --background -- ${shellLine(SERVER)} > /dev/null
    cat /dev/zero > ${state}/filler 2> /dev/null
    until ls ${state}/servers/*/*.lost > /dev/null 2>&1; do sleep 0.05; done
    for _ in full freed; do
      for command in status "logs --new" check; do ${ours} $command -o json 2> /dev/null; done
      echo $?; rm -f ${state}/filler
    done; ${ours} stop > /dev/null`,
    ], project.personOptions());
    const told = stdout.trim().split("\n").map((line) => JSON.parse(line))
      .map((answer) => answer.output_lost ?? answer.ok ?? answer);
    assertEquals(told, [true, true, false, 2, true, true, false, 2]);
  },
  { ...ON_LINUX, ignore: !CAN_MOUNT },
);

testServers("readLogs and checkServer end when their signal aborts", async (project, runtime) => {
  await project.started("--", ...SERVER);
  const code = `import { checkServer, readLogs } from "${runtime.url("src/background/mod")}";
    const stop = new AbortController();
    const { signal } = stop;
    const check = checkServer({ signal, timeoutMs: 1e6 }).catch((error) => error);
    try { for await (const _ of readLogs({ follow: true, signal })) stop.abort("enough"); }
    catch (error) { console.log(error, await check); }`;
  const main = writeFile(join(project.cwd, ".."), "main.mjs", code);
  assertEquals(
    (await exec([...runtime.argv, main], project.personOptions())).stdout,
    "enough enough\n",
  );
});
