// What detaching a server costs.

import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { sleep, waitUntil } from "../../src/util/time.ts";
import { capture, runtimePaths, writeFile } from "../support/project.ts";
import { installedCli } from "./commands.ts";
import { type Bench, benchEnv, listed, medians, type Row, runtimeCommands } from "./measure.ts";

const SETTLE_MS = 1000;
const FLOOD_MS = 300_000;

const SERVER = `const server = require("node:http").createServer().listen(0, "127.0.0.1", () => {
  require("node:fs").writeFileSync("listening.txt", String(Date.now()));
  console.log("http://127.0.0.1:" + server.address().port + "/");
});`;

function megabytes(pid: number, field: "VmRSS" | "VmHWM"): number {
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)?.[1]) * 1024 / 1e6;
}

/** Detaches a command, gives `measure` its supervisor's pid, and stops it. */
async function detached(
  bench: Bench,
  runtime: string[],
  command: string[],
  measure: (supervisor: number) => Promise<number> | number,
): Promise<number> {
  const cli = (...args: string[]): Promise<string> =>
    capture([...runtime, installedCli(bench), ...args], {
      cwd: bench.dir,
      env: benchEnv(bench, true),
    });
  try {
    const { log_file } = JSON.parse(await cli("run", "--", ...command));
    return await measure(
      JSON.parse(readFileSync(log_file.replace(/log$/, "json"), "utf8")).owner.pid,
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

function peakUnderFlood(bench: Bench, runtime: string[], bytes: number): Promise<number> {
  const done = join(bench.dir, "flooded");
  rmSync(done, { force: true });
  const line =
    `echo http://localhost:1/; yes "a line of a log" | head -c ${bytes}; touch flooded; sleep 60`;
  return detached(bench, runtime, ["sh", "-c", line], async (supervisor) => {
    if (!await waitUntil(() => existsSync(done), FLOOD_MS)) {
      throw new Error("the flood did not end");
    }
    return megabytes(supervisor, "VmHWM");
  });
}

/** For each runtime: the delay of `run`, and the supervisor's memory at rest and under a flood. */
export async function backgroundRows(bench: Bench): Promise<Row[]> {
  const server = [runtimePaths().node, writeFile(bench.dir, "server.cjs", SERVER)];
  const sinceListening = (): number =>
    Date.now() - Number(readFileSync(join(bench.dir, "listening.txt"), "utf8"));
  const rows: Row[] = [];
  for (const [name, runtime] of Object.entries(runtimeCommands())) {
    const { delay } = await medians(Math.ceil(bench.rounds / 4), {
      delay: () => detached(bench, runtime, server, sinceListening),
    });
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
    const [some, much] = [
      await peakUnderFlood(bench, runtime, 25e7),
      await peakUnderFlood(bench, runtime, 1e9),
    ];
    rows.push({
      measure: `From listening until \`run\` returns, ${name}`,
      ours: `${delay} ms`,
      against: "",
      value: delay,
      unit: "ms",
      target: 300,
    }, {
      measure: `The supervisor's memory, ${name}`,
      ours: `${supervisor.toFixed(1)} MB`,
      against: listed({ "idle runtime": idle }, "MB"),
      value: supervisor / idle,
      unit: "×",
      target: 1.3,
    }, {
      measure: `Its peak under 1 GB of output, ${name}`,
      ours: `${much.toFixed(1)} MB`,
      against: listed({ "under 250 MB:": some }, "MB"),
      value: much / some,
      unit: "×",
    });
  }
  return rows;
}
