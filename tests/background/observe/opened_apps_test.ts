// An app that is being opened has the server's output and sockets for a moment. Each launcher here
// waits in that moment until the supervisor has seen it, which in real life happens by chance.

import { assertEquals } from "@std/assert";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readProcessTable } from "../../../src/system/processes/processes.ts";
import { eventually, IS_LINUX, PATHS, shellLine, writeFile } from "../../support/processes.ts";
import {
  ask,
  FORK,
  freePort,
  isAlive,
  kill,
  ONCE,
  OPEN,
  SERVER,
  testServers,
} from "../../support/servers.ts";

const ON_LINUX = { ...ONCE, ignore: !IS_LINUX || !existsSync("/usr/bin/perl") };
const NOTE_PID = "echo $$ >> starts.txt; echo $$ > app.txt";
const AWAIT_GO = "until [ -e go ]; do sleep 0.05; done";
const WAIT = `${NOTE_PID}; ${AWAIT_GO}`;
const QUIET_APP = "sleep 60 > /dev/null 2>&1";

const beside = (launcher) => [
  "sh",
  "-c",
  `${shellLine(["setsid", "sh", "-c", launcher])} &
  until [ -s app.txt ]; do sleep 0.05; done; exec ${shellLine(SERVER)}`,
];

/** Forks, leaves the session and waits, all before it runs another program. */
const forking = (before, inChild, inParent) => [
  "perl",
  "-e",
  `use POSIX; use IO::Socket::INET; $| = 1; ${before};
  if (fork) { select undef, undef, undef, 0.02 until -s "app.txt"; ${inParent}; exit }
  setsid; ${inChild};
  for (qw(starts.txt app.txt)) { open my $file, ">>", $_; print $file "$$\\n" }
  select undef, undef, undef, 0.02 until -e "go";
  open STDOUT, ">", "/dev/null"; open STDERR, ">", "/dev/null"; exec "sleep", "60"`,
  ...SERVER,
];

const LAUNCHERS = {
  "lets go of the output": [beside(`${WAIT}; exec ${QUIET_APP}`), "sleep 60"],
  "becomes a person's shell": [beside(`${WAIT}; mkfifo keys; exec sh <> keys`), "sh"],
  "starts the app and exits": [
    beside(`${shellLine(["sh", "-c", `${NOTE_PID}; exec ${QUIET_APP}`])} & ${AWAIT_GO}`),
    "sleep 60",
  ],
  "is still a copy of the server": [forking("", "", "system @ARGV"), "sleep 60"],
  "still has the server's socket": [
    forking(
      `my $socket = IO::Socket::INET->new(Listen => 1, LocalAddr => "127.0.0.1")`,
      `open STDOUT, ">", "/dev/null"; open STDERR, ">", "/dev/null"`,
      `print "http://127.0.0.1:", $socket->sockport, "/\\n"; sleep 60`,
    ),
    "sleep 60",
  ],
  "still has a runner's output": [
    ["sh", "-c", `${shellLine(forking(`$0 = "turbo"`, "", "system @ARGV"))} | cat`],
    "sleep 60",
  ],
};

const appOf = (project) => Number(readFileSync(join(project.cwd, "app.txt"), "utf8"));
/** Waits for a look since the process left the command's session. The record may hold an earlier one. */
const seenAsMember = (project, pid) =>
  eventually(() => {
    const { members, server } = project.record();
    return members.find((member) => member.pid === pid && member.session !== server.pid);
  });
const lineOf = (pid) => readProcessTable().argumentsOf(pid).join(" ");

for (const [name, [command, line]] of Object.entries(LAUNCHERS)) {
  testServers(`an app lives though we saw its launcher, which ${name}`, async (project) => {
    await project.started("--", ...command);
    const pid = appOf(project);
    const { session: launcher } = await seenAsMember(project, pid);
    writeFile(project.cwd, "go", "");
    await eventually(() => lineOf(pid) === line && (pid === launcher || !isAlive(launcher)));
    const { left_running } = await project.asAgent("stop");
    assertEquals([isAlive(pid), left_running], [true, [{ pid, program: line.split(" ")[0] }]]);
  }, ON_LINUX);
}

testServers("a runner's task is still the server's when the runner has died", async (project) => {
  const runner = `const task = child_process.spawn("sleep", ["60"], { detached: true });
    for (const file of ["starts.txt", "app.txt"]) fs.appendFileSync(file, task.pid + "\\n");
    fs.writeFileSync("runner.txt", String(process.pid))`;
  await project.started(
    "--",
    "bash",
    "-c",
    `exec -a turbo ${shellLine([PATHS.node, "-e", runner])} &
    until [ -s runner.txt ]; do sleep 0.05; done; exec ${shellLine(SERVER)}`,
  );
  await seenAsMember(project, appOf(project));
  await kill(Number(readFileSync(join(project.cwd, "runner.txt"), "utf8")));
  const { left_running } = await project.asAgent("stop");
  assertEquals([isAlive(appOf(project)), left_running], [false, []]);
}, ON_LINUX);

testServers("a process is still the server's when it has closed its own port", async (project) => {
  const port = freePort();
  const daemon = `const server = http.createServer((_, response) => {
    server.close();
    response.setHeader("connection", "close").end("0");
  }).listen(${port}, "127.0.0.1");
  setTimeout(() => {}, 60_000)`;
  const line = `${shellLine([...OPEN, PATHS.node, "-e", daemon])}; sleep 60`;
  await project.started("--port", `${port}`, "--", "sh", "-c", line);
  await ask(`http://127.0.0.1:${port}/`);
  const { left_running } = await project.asAgent("stop");
  assertEquals([project.starts().map(isAlive), left_running], [[false], []]);
}, ON_LINUX);

for (const ender of ["the supervisor", "`stop` itself"]) {
  testServers(
    `${ender} kills what ignores SIGTERM, though the evidence has ended`,
    async (project) => {
      const stubborn = `trap "" TERM; ${NOTE_PID}; exec ${QUIET_APP}`;
      await project.started("--", ...beside(`${shellLine(["sh", "-c", stubborn])} & wait`));
      await eventually(() => lineOf(appOf(project)) === "sleep 60");
      if (ender !== "the supervisor") await kill(project.record().owner.pid);
      const { left_running } = await project.asAgent("stop");
      assertEquals([isAlive(appOf(project)), left_running], [false, []]);
    },
    ON_LINUX,
  );
}

testServers("a daemon that lets go of the output before it listens is found", async (project) => {
  const daemon = `${WAIT}; exec ${shellLine(SERVER)} > /dev/null 2>&1`;
  const run = project.startAsPerson(["run", "--", ...FORK, "leave", "tagged", "sh", "-c", daemon]);
  await run.child.status;
  writeFile(project.cwd, "go", "");
  await run.done;
  await eventually(async () => (await project.asAgent("status")).confirmed);
  const { left_running } = await project.asAgent("stop");
  assertEquals([isAlive(appOf(project)), left_running], [false, []]);
}, ON_LINUX);
