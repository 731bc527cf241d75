import { assertEquals } from "@std/assert";
import { procTable } from "../../src/system/processes/linux.ts";
import { IS_LINUX } from "../support/processes.ts";

const LOADED = { memory: 9000, code: 4096, stack: 7000, text: "TAG=ours\0" };
const LOADING = { memory: 400, code: 0, stack: 0, text: "" };

/**
 * Reads the arguments and a variable of a made-up process, since no real one can be held in the
 * middle of loading. It goes to its next state at every read, and stays in the last.
 */
function readThrough(states, self = LOADED) {
  const stat = (pid, { memory, code, stack }) =>
    `${pid} (a b) R 1 7 7${" 0".repeat(15)} 55 ${memory} 0 0 ${code} 0 ${stack} 0 0`;
  const { readTextFileSync } = Deno;
  let reads = 0;
  Deno.readTextFileSync = (path) => {
    if (path === "/proc/self/stat") return stat(Deno.pid, self);
    const state = states[reads++] ?? states.at(-1);
    return path.endsWith("/stat") ? stat(7, state) : state.text;
  };
  try {
    const argv = procTable().argumentsOf(7);
    reads = 0;
    return { argv, value: procTable().variableOf(7, "TAG"), reads };
  } finally {
    Deno.readTextFileSync = readTextFileSync;
  }
}

for (
  const [moment, states] of Object.entries({
    "is still loading its program": [...Array(9).fill(LOADING), LOADED],
    "finishes loading just after the read": [LOADING, LOADING, LOADED],
    "begins to load another program during the read": [LOADED, LOADING, LOADING, LOADED],
    "has loaded another program by the end of the read": [
      { ...LOADED, code: 8192 },
      { ...LOADED, text: "TAG=ou" },
      LOADED,
    ],
    "has loaded the same program again by the end of the read": [
      { ...LOADED, stack: 8000 },
      { ...LOADED, text: "TAG=ou" },
      LOADED,
    ],
  })
) {
  Deno.test(`arguments and variables are whole when a process ${moment}`, () => {
    const { argv, value } = readThrough(states);
    assertEquals([argv, value], [["TAG=ours"], "ours"]);
  });
}

Deno.test("only a process that is loading is waited for, and not for ever", () => {
  const empty = { argv: [], value: undefined, reads: 3 };
  assertEquals(readThrough([{ ...LOADED, text: "" }]), empty, "it has no variables");
  assertEquals(readThrough([{ ...LOADING, memory: 0 }]), empty, "it is a kernel thread");
  assertEquals(readThrough([LOADING], LOADING), empty, "the system shows no addresses");
  assertEquals(readThrough([LOADING]).argv, []);
});

Deno.test("a real process is read whole while it starts one program after another", {
  ignore: !IS_LINUX,
}, async () => {
  const table = procTable();
  const child = new Deno.Command("/bin/sh", {
    args: ["-c", `echo; read go; exec ${"/usr/bin/env ".repeat(40)}/bin/sleep 600`],
    clearEnv: true,
    env: { TAG: "ours" },
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  try {
    // Until it has loaded its first program, a child shows its parent's arguments and variables.
    await child.stdout.values().next();
    await child.stdin.getWriter().write(new TextEncoder().encode("\n"));
    for (let argv = []; argv[0] !== "/bin/sleep";) {
      argv = table.argumentsOf(child.pid);
      assertEquals([argv.at(-1)?.slice(-3), table.variableOf(child.pid, "TAG")], ["600", "ours"]);
    }
  } finally {
    child.kill("SIGKILL");
    await child.status;
  }
});
