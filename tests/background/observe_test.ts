// Which processes are a run's, over a table that is made up.

import { assertEquals } from "@std/assert";
import { sortOut } from "../../src/background/observe.ts";

function membersAmong(processes, record = {}, watchedSessions = []) {
  const rows = processes.map(({ pid, parent = 1, session = pid, start = "50" }) => ({
    pid,
    parent,
    session,
    group: session,
    start,
  }));
  const of = (pid) => processes.find((process) => process.pid === pid);
  const table = {
    argumentsOf: (pid) => of(pid).line?.split(" ") ?? [],
    variableOf: (pid) => of(pid).tag,
    followLink() {},
  };
  const run = {
    id: "ours",
    owner: { pid: 9, start: "10" },
    server: { pid: 10, start: "20" },
    members: [],
    ...record,
  };
  return sortOut(run, rows, table, watchedSessions).members.map(({ pid }) => pid).sort();
}

const COMMAND = { pid: 10, parent: 9, start: "20" };

Deno.test("a process is ours by its identity, tag, parent or session", () => {
  const ours = [COMMAND, { pid: 11, parent: 10 }, { pid: 12, session: 11 }, {
    pid: 13,
    tag: "ours",
  }, { pid: 14 }];
  const others = [{ pid: 9, start: "10" }, { pid: 20, tag: "theirs" }, { pid: 21 }, {
    pid: 22,
    parent: 10,
    start: "5",
  }];
  assertEquals(membersAmong([...ours, ...others], { members: [{ pid: 14, start: "50" }] }), [
    10,
    11,
    12,
    13,
    14,
  ]);
});

Deno.test("a reused pid, its session, and a session that we only share are not ours", () => {
  assertEquals(membersAmong([{ pid: 10 }, { pid: 11, parent: 10, session: 10 }], {}, [10]), []);
  assertEquals(membersAmong([{ pid: 11, session: 10 }]), []);
  assertEquals(membersAmong([{ pid: 11, session: 10 }], {}, [10]), [11]);
  assertEquals(
    membersAmong([{ ...COMMAND, session: 5 }, { pid: 5, start: "1" }, {
      pid: 30,
      parent: 5,
      session: 5,
    }]),
    [10],
  );
});

Deno.test("a shared daemon or a person's browser is left out, with all below it", () => {
  const lines = [
    "turbo --skip-infer daemon",
    "node /x/node_modules/nx/src/daemon/server/start.js",
    "/opt/google/chrome/chrome http://x",
    "turbo run dev --no-daemon",
    "chrome --headless",
    "node /home/watchman/app.js",
  ];
  const started = lines.map((line, index) => ({ pid: 20 + index, tag: "ours", line }));
  assertEquals(membersAmong([COMMAND, ...started, { pid: 30, parent: 20, tag: "ours" }]), [
    10,
    23,
    24,
    25,
  ]);
});
