// What detaching a server costs.

import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deadlineIn, sleep, waitUntil } from "../../src/util/time.ts";
import { capture, runtimePaths, writeFile } from "../support/project.ts";
import { installedCli } from "./commands.ts";
import { type Bench, benchEnv, listed, medians, type Row, runtimeCommands } from "./measure.ts";

const SETTLE_MS = 1000;
const IDLE_MS = 30_000;
const FLOOD_MS = 300_000;

const SERVER = `const server = require("node:http").createServer().listen(0, "127.0.0.1", () => {
  require("node:fs").writeFileSync("listening.txt", String(Date.now()));
  console.log("http://127.0.0.1:" + server.address().port + "/");
});`;

function megabytes(pid: number, field: "VmRSS" | "VmHWM"): number {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) * 1024 / 1e6;
}

/** The share of a core that a process uses at rest, in per cent, from the scheduler's count for its threads. */
async function idleLoad(pid: number): Promise<number> {
  const nanoseconds = (): number =>
    readdirSync(`/proc/${pid}/task`).reduce(
      (sum, task) => sum + parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8")),
      0,
    );
  // A runtime tidies its heap once, some seconds after it starts.
  await sleep(15_000);
  const before = nanoseconds();
  await sleep(IDLE_MS);
  return (nanoseconds() - before) / 1e4 / IDLE_MS;
}

/** Runs `measure` while 2,000 other processes sleep. */
async function inCrowd<T>(measure: () => Promise<T>): Promise<T> {
  const line = "for _ in $(seq 2000); do sleep 3600 > /dev/null & done; echo ready; exec >&-; wait";
  const crowd = new Deno.Command("sh", { args: ["-c", line], stdout: "piped", detached: true })
    .spawn();
  try {
    await new Response(crowd.stdout).text();
    return await measure();
  } finally {
    Deno.kill(-crowd.pid, "SIGKILL");
    await crowd.status;
  }
}

/** Detaches a command, gives `measure` its supervisor's pid, and stops it. */
async function detached<T>(
  bench: Bench,
  runtime: string[],
  command: string[],
  measure: (supervisor: number, log: string) => Promise<T> | T,
): Promise<T> {
  const cli = (...args: string[]): Promise<string> =>
    capture([...runtime, installedCli(bench), ...args], {
      cwd: bench.dir,
      env: benchEnv(bench, true),
    });
  try {
    const { log_file } = JSON.parse(await cli("run", "--background", "--", ...command));
    return await measure(
      JSON.parse(readFileSync(log_file.replace(/log$/, "json"), "utf8")).owner.pid,
      log_file,
    );
  } finally {
    await cli("stop");
  }
}

async function idleMemory(bench: Bench, [file = "", ...args]: string[]): Promise<number> {
  args.push(writeFile(bench.dir, "idle.js", "setInterval(() => {}, 60_000);"));
  const idle = new Deno.Command(file, {
    args,
    cwd: bench.dir,
    clearEnv: true,
    env: benchEnv(bench, true),
  }).spawn();
  await sleep(SETTLE_MS);
  const memory = megabytes(idle.pid, "VmRSS");
  idle.kill();
  await idle.status;
  return memory;
}

/** In MB: the supervisor's peak memory, and the largest that the log's halves were seen to be. */
function peakUnderFlood(
  bench: Bench,
  runtime: string[],
  bytes: number,
): Promise<{ memory: number; log: number }> {
  const go = join(bench.dir, "go");
  const done = join(bench.dir, "flooded");
  for (const file of [go, done]) rmSync(file, { force: true });
  const line =
    `until [ -e go ]; do sleep 0.1; done; yes "a line of a log" | head -c ${bytes}; touch flooded; sleep 60`;
  return detached(bench, runtime, ["sh", "-c", line], async (supervisor, logFile) => {
    const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    let log = 0;
    writeFileSync(go, "");
    const isOver = await waitUntil(() => {
      log = Math.max(log, (sizeOf(logFile) + sizeOf(`${logFile}.1`)) / 1e6);
      return existsSync(done);
    }, deadlineIn(FLOOD_MS));
    if (!isOver) throw new Error("the flood did not end");
    return { memory: megabytes(supervisor, "VmHWM"), log };
  });
}

/** For each runtime: the delay of `run`, and the supervisor's memory at rest and under a flood. */
export async function backgroundRows(bench: Bench): Promise<Row[]> {
  const server = [runtimePaths().node, writeFile(bench.dir, "server.cjs", SERVER)];
  const sinceListening = (): number =>
    Date.now() - Number(readFileSync(join(bench.dir, "listening.txt"), "utf8"));
  const rows: Row[] = [];
  for (const [name, runtime] of Object.entries(runtimeCommands())) {
    const delays = (): Promise<{ delay: number }> =>
      medians(Math.ceil(bench.rounds / 4), {
        delay: () => detached(bench, runtime, server, sinceListening),
      });
    const { delay } = await delays();
    const [crowded, load] = await inCrowd(async () =>
      [(await delays()).delay, await detached(bench, runtime, server, idleLoad)] as const
    );
    const { supervisor, idle } = await medians(3, {
      supervisor: () =>
        detached(
          bench,
          runtime,
          server,
          (pid) => sleep(SETTLE_MS).then(() => megabytes(pid, "VmRSS")),
        ),
      idle: () => idleMemory(bench, runtime),
    });
    const some = await peakUnderFlood(bench, runtime, 25e7);
    const much = await peakUnderFlood(bench, runtime, 1e9);
    rows.push({
      measure: `From listening until \`run\` returns, ${name}`,
      ours: `${delay} ms, and ${crowded} in a crowd`,
      against: "",
      value: Math.max(delay, crowded),
      unit: "ms",
      target: 300,
    }, {
      measure: `An idle supervisor's share of a core in a crowd, ${name}`,
      ours: `${load.toFixed(2)} %`,
      against: "",
      value: load,
      unit: "%",
      target: 0.5,
    }, {
      measure: `The supervisor's memory, ${name}`,
      ours: `${supervisor.toFixed(1)} MB`,
      against: listed({ "idle runtime": idle }, "MB"),
      value: supervisor / idle,
      unit: "×",
      target: 1.3,
    }, {
      measure: `Its peak under 1 GB of output, ${name}`,
      ours: `${much.memory.toFixed(1)} MB, with a log of up to ${much.log.toFixed(0)} MB`,
      against: listed({ "under 250 MB:": some.memory }, "MB"),
      value: much.memory / some.memory,
      unit: "×",
    });
  }
  return rows;
}
