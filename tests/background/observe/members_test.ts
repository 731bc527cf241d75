// `stop` ends only the processes that are the server's.

import { assertEquals, assertStringIncludes } from "@std/assert";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startedBy } from "../../../src/background/observe/members.ts";
import { isRunner } from "../../../src/background/observe/programs.ts";
import { windowsTable } from "../../../src/system/processes/windows.ts";
import { isSame } from "../../../src/system/processes/table.ts";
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

const ON_LINUX = { ...ONCE, ignore: !IS_LINUX };
const inShell = (...commands) => ["sh", "-c", commands.map(shellLine).join("; ")];

function pidsStarted(processes, record = {}, watchedSessions = []) {
  const rows = processes.map(({ pid, parent = 1, session = pid, start = "50" }) => (
    { pid, parent, session, group: session, start }
  ));
  const table = { variableOf: (pid) => processes.find((process) => process.pid === pid).tag };
  const owner = { pid: 9, start: "10" };
  const server = { pid: 10, start: "20" };
  const run = { id: "ours", owner, server, members: [], others: [], ...record };
  return startedBy(run, rows, table, { watchedSessions }).map(({ pid }) => pid).sort();
}

const COMMAND = { pid: 10, parent: 9, start: "20" };

Deno.test("a run has started a process by its identity, tag, parent or session", () => {
  const ours = [{ pid: 11, parent: 10 }, { pid: 12, session: 11 }, { pid: 13, tag: "ours" }, {
    pid: 14,
  }];
  const others = [{ pid: 9, start: "10" }, { pid: 20, tag: "theirs" }, {
    pid: 22,
    parent: 10,
    start: "5",
  }];
  const members = [{ pid: 14, start: "50" }];
  assertEquals(pidsStarted([COMMAND, ...ours, ...others], { members }), [10, 11, 12, 13, 14]);
});

Deno.test("a reused pid, its session, and a session that we only share are not ours", () => {
  assertEquals(pidsStarted([{ pid: 10 }, { pid: 11, parent: 10, session: 10 }], {}, [10]), []);
  assertEquals(pidsStarted([{ pid: 11, session: 10 }]), []);
  assertEquals(pidsStarted([{ pid: 11, session: 10 }], {}, [10]), [11]);
  const shell = [{ pid: 5, start: "1" }, { pid: 30, parent: 5, session: 5 }];
  assertEquals(pidsStarted([{ ...COMMAND, session: 5 }, ...shell]), [10]);
});

Deno.test("on Windows an app whose launcher has gone is apart, and an old start time still holds", () => {
  const rows = [[1, 0], [2, 1], [3, 2], [5, 4]]
    .map(([pid, parent]) => ({ pid, parent, start: `${pid}`, localStart: `9${pid}` }));
  const table = windowsTable(rows);
  assertEquals([3, 5].map((pid) => table.find(pid).session), [1, 5]);
  assertEquals(["3", "93", "4"].map((start) => isSame(table.find(3), { pid: 3, start })), [
    true,
    true,
    false,
  ]);
});

Deno.test("each runner is known by its name or its package", () => {
  const names = "playwright concurrently turbo nx npm-run-all npm-run-all2 run-p run-s " +
    "start-server-and-test start-test server-test pm2";
  const lines = [
    ...names.split(" ").map((name) => ["node", `/usr/bin/${name}`]),
    ["node", "/p/node_modules/@playwright/test/cli.js"],
    ["PM2 v6.0.0: God Daemon (/home/user/.pm2)"],
  ];
  assertEquals(lines.filter((argv) => !isRunner({ argv })), []);
  assertEquals(isRunner({ argv: ["node", "/home/nx/app.js"] }), false);
});

testServers(
  "an app that the server opened lives and is named, however the server ends",
  async (project, _, dir) => {
    const app = join(dir, "Some Editor");
    copyFileSync("/bin/sleep", app);
    // It stays in the command's session until a look has seen it there.
    const late = `(until [ -e leave ]; do sleep 0.05; done; exec setsid ${
      shellLine([app])
    } 77 > /dev/null 2>&1) &`;
    const endings = {
      stopped: () => project.asAgent("stop"),
      exited: (server) => ask(`${server.url}crash`).catch(() => {}),
      expired: () => {},
    };
    for (const [reason, end] of Object.entries(endings)) {
      const line = `${late} echo $! >> starts.txt; ${shellLine([...OPEN, app, "77"])}; exec ${
        shellLine(SERVER)
      }`;
      const server = await project.started(
        "--ttl",
        reason === "expired" ? "4s" : "0",
        "--",
        "sh",
        "-c",
        line,
      );
      const apps = project.starts().slice(-3, -1);
      writeFile(project.cwd, "leave", "");
      await eventually(() => readFileSync(`/proc/${apps[0]}/cmdline`, "utf8").startsWith(app));
      await end(server);
      await eventually(() => project.record().end);
      const { left_running } = await project.asAgent("stop");
      assertEquals([project.record().end.reason, isAlive(server.pid)], [reason, false]);
      assertEquals(
        left_running.toSorted((a, b) => a.pid - b.pid),
        apps.toSorted((a, b) => a - b).map((pid) => ({ pid, program: "Some Editor" })),
      );
      assertStringIncludes(
        (await project.asPerson(["stop"])).stdout,
        "Left running: Some Editor (pid",
      );
      Deno.removeSync(join(project.cwd, "leave"));
    }
  },
  ON_LINUX,
);

testServers(
  "a job in a terminal that the server opened lives, and its port is not the server's",
  async (project) => {
    const port = freePort();
    const server = await project.started(
      "--",
      ...inShell([...OPEN, ...SERVER, `--port=${port}`, "secret"], SERVER),
    );
    const job = await eventually(() => ask(`http://127.0.0.1:${port}/`).catch(() => {}));
    assertEquals((await project.asAgent("status")).urls, [server.url]);
    await kill(project.record().owner.pid);
    const { left_running } = await project.asAgent("stop");
    assertEquals([left_running, isAlive(server.pid)], [[{ pid: job.pid, program: "node" }], false]);
  },
  ON_LINUX,
);

testServers("each kind of evidence makes a process the server's", async (project) => {
  const port = freePort();
  const silent = [...SERVER, `--port=${port}`];
  const stays = (stdio, ...argv) => [
    PATHS.node,
    "-e",
    `const child = child_process.spawn(process.argv[1], process.argv.slice(2), { detached: true, stdio: "${stdio}" });
    fs.appendFileSync("starts.txt", child.pid + "\\n"); console.log("up")`,
    "--",
    ...argv,
  ];
  const announce = ["echo", `http://127.0.0.1:${port}/`];
  const commands = {
    "its port": inShell(announce, [...OPEN, ...silent], ["sleep", "60"]),
    "its output": inShell([...FORK, "leave", "tagged", "sleep", "60"], SERVER),
    "the watcher of its worker": inShell(announce, [...OPEN, ...stays("ignore", ...silent)], [
      "sleep",
      "60",
    ]),
    "all that is left": [...OPEN, ...silent],
    "a runner's child": [
      "bash",
      "-c",
      `exec -a turbo ${shellLine(stays("pipe", "sleep", "60"))} & exec ${shellLine(SERVER)}`,
    ],
  };
  for (const [name, command] of Object.entries(commands)) {
    const before = project.starts().length;
    assertEquals((await project.started("--", ...command)).confirmed, true, name);
    await eventually(() => project.starts().length >= before + 2);
    const { left_running } = await project.asAgent("stop");
    assertEquals([left_running, project.starts().filter(isAlive)], [[], []], name);
  }
}, ON_LINUX);

testServers("a person's shell lives, though it has the server's output", async (project) => {
  const shell = `echo $$ >> starts.txt; mkfifo keys; exec setsid sh <> keys`;
  await project.started(
    "--",
    "sh",
    "-c",
    `sh -c '${shell}' & until [ -p keys ]; do sleep 0.05; done; ${shellLine(SERVER)}`,
  );
  const [pid] = project.starts();
  await eventually(() => readFileSync(`/proc/${pid}/cmdline`, "utf8") === "sh\0");
  assertEquals((await project.asAgent("stop")).left_running, [{ pid, program: "sh" }]);
}, ON_LINUX);

testServers(
  "a watcher that the command left goes on after it restarts its worker",
  async (project) => {
    const watcher = `while :; do ${
      shellLine(SERVER)
    }; touch restarting; until [ -e go ]; do sleep 0.05; done; done`;
    const server = await project.started("--", "sh", "-c", `sh -c ${shellLine([watcher])} &`);
    await ask(`${server.url}quit`);
    await eventually(() => existsSync(join(project.cwd, "restarting")));
    // Two signs of life show that the supervisor has looked since.
    for (const _ of [1, 2]) {
      const now = Date.now();
      await eventually(() =>
        Deno.statSync(project.recordFile()).mtime > now || project.record().end
      );
    }
    assertEquals(project.record().end, null);
    writeFile(project.cwd, "go", "");
    await eventually(() => project.starts().length === 2);
  },
  ONCE,
);
