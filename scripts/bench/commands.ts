// What a whole process costs on Node: the command, and a hook.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { capture, runtimePaths, writeFile } from "../support/project.ts";
import { type Bench, benchEnv, listed, medians, type Row } from "./measure.ts";

const HOOK = `import { runHook } from "is-ai-agent/hooks";
await runHook({ plugin: "terse" }, { prompt({ prompt, state }) {
  if (prompt === "/terse off") state.setMode("off");
  if (state.readMode() !== "off") return { context: "Answer briefly." };
} });`;
const PAYLOAD = JSON.stringify({
  hook_event_name: "UserPromptSubmit",
  session_id: "s",
  prompt: "hi",
});

const GUARD = `import { runHook } from "is-ai-agent/hooks";
await runHook({ plugin: "guard" }, {
  beforeTool: ({ tool }) => {
    if (tool.kind === "shell" && tool.command.includes("rm -rf")) return { deny: "Ask the user first." };
  },
});`;
const PARSING_GUARD = `import { commandsOf, filesOf } from "is-ai-agent/commands";
import { runHook } from "is-ai-agent/hooks";
await runHook({ plugin: "guard" }, {
  beforeTool({ tool }) {
    if (filesOf(tool).some((path) => path.endsWith("/.env"))) return { deny: "That holds secrets." };
    if (commandsOf(tool, "rm").some(({ flags }) => flags.includes("-r"))) return { deny: "Ask first." };
  },
});`;
const TOOL_CALL = JSON.stringify({
  hook_event_name: "PreToolUse",
  session_id: "s",
  tool_name: "Bash",
  tool_input: { command: "rm -rf build" },
});

/** Our installed command. */
export function installedCli({ dir }: Bench): string {
  return join(dir, "node_modules/is-ai-agent/esm/cli.js");
}

function wallTime(bench: Bench, args: string[], input = ""): () => Promise<number> {
  const argv = [runtimePaths().node, ...args];
  return async () => {
    const start = performance.now();
    await capture(argv, { env: benchEnv(bench, true), input });
    return performance.now() - start;
  };
}

/** The same from Node, which gives a child a socket for its stdin, where Deno gives a pipe. */
function wallTimeOnSocket(bench: Bench, script: string, input: string): () => Promise<number> {
  const code = `const { execFileSync } = require("child_process");
    const run = () => execFileSync(process.execPath, [${JSON.stringify(script)}], { input: ${
    JSON.stringify(input)
  } });
    run();
    const start = performance.now();
    run();
    console.log(performance.now() - start);`;
  return async () =>
    Number(await capture([runtimePaths().node, "-e", code], { env: benchEnv(bench, true) }));
}

function peakMemory(bench: Bench, args: string[]): () => Promise<number> {
  const report = join(bench.dir, "time.txt");
  const argv = ["/usr/bin/time", "-f", "%M", "-o", report, runtimePaths().node, ...args];
  return async () => {
    await capture(argv, { env: benchEnv(bench, true) });
    return Number(readFileSync(report, "utf8")) * 1024 / 1e6;
  };
}

function hookRow(measure: string, time: number, floor: number, target: number): Row {
  return {
    measure,
    ours: `${time.toFixed(1)} ms`,
    against: listed({ "empty module": floor }, "ms"),
    value: time / floor,
    unit: "×",
    target,
  };
}

/** What a line of 100 kB adds to the parsing guard, beside one of 10 kB. */
async function longLineRow(bench: Bench, shortTime: number): Promise<Row> {
  const part = 'git add "src/a b.ts" && echo "$(date)" | tee -a log\n';
  const guardOn = (bytes: number): () => Promise<number> =>
    wallTime(
      bench,
      [join(bench.dir, "parsing.js")],
      TOOL_CALL.replace(
        "rm -rf",
        `${JSON.stringify(part).slice(1, -1).repeat(bytes / part.length)}$&`,
      ),
    );
  const time = await medians(Math.ceil(bench.rounds / 4), {
    short: guardOn(1e4),
    long: guardOn(1e5),
  });
  const short = time.short - shortTime;
  const long = time.long - shortTime;
  return {
    measure: "What a line of 100 kB adds to that",
    ours: `${long.toFixed(1)} ms`,
    against: listed({ "a line of 10 kB": short }, "ms"),
    value: long / short,
    unit: "×",
    target: 10,
  };
}

/** Time and memory beside an empty ES module, and an empty CommonJS script for reference. */
export async function commandRows(bench: Bench): Promise<Row[]> {
  const ours = [installedCli(bench), "-o", "json"];
  const empty = [writeFile(bench.dir, "empty.js", "")];
  const time = await medians(bench.rounds * 2, {
    command: wallTime(bench, ours),
    hook: wallTime(bench, [writeFile(bench.dir, "hook.js", HOOK)], PAYLOAD),
    guard: wallTime(bench, [writeFile(bench.dir, "guard.js", GUARD)], TOOL_CALL),
    parsing: wallTime(bench, [writeFile(bench.dir, "parsing.js", PARSING_GUARD)], TOOL_CALL),
    "empty module": wallTime(bench, empty),
    "empty CommonJS": wallTime(bench, [writeFile(bench.dir, "empty.cjs", "")]),
    "am-i-vibing": wallTime(bench, [
      join(bench.dir, "node_modules/am-i-vibing/dist/cli.mjs"),
      "-f",
      "json",
    ]),
  });
  const socket = await medians(bench.rounds, {
    guard: wallTimeOnSocket(bench, join(bench.dir, "guard.js"), TOOL_CALL),
    floor: wallTimeOnSocket(bench, join(bench.dir, "empty.js"), TOOL_CALL),
  });
  const memory = await medians(Math.ceil(bench.rounds / 4), {
    ours: peakMemory(bench, ours),
    empty: peakMemory(bench, empty),
  });
  const { command, hook, guard, parsing, ...others } = time;
  const floor = time["empty module"];
  return [
    {
      measure: "The command with `-o json`, Node, time",
      ours: `${command.toFixed(1)} ms`,
      against: listed(others, "ms"),
      value: command / floor,
      unit: "×",
      target: 1.2,
    },
    {
      measure: "The same, peak memory",
      ours: `${memory.ours.toFixed(1)} MB`,
      against: listed({ "empty module": memory.empty }, "MB"),
      value: memory.ours / memory.empty,
      unit: "×",
      target: 1.1,
    },
    hookRow("A hook, Node, stdin a pipe", hook, floor, 1.3),
    hookRow("A guard that denies, Node, stdin a pipe", guard, floor, 1.35),
    hookRow("The same, stdin a socket", socket.guard, socket.floor, 1.35),
    {
      measure: "What `commandsOf` and `filesOf` add to that guard",
      ours: `${(parsing - guard).toFixed(1)} ms`,
      against: "",
      value: parsing - guard,
      unit: "ms",
      target: 15,
    },
    await longLineRow(bench, parsing),
  ];
}
