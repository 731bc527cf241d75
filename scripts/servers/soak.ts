// Runs inside the namespaces: starts a server, kills or stops things at random moments, and then
// compares what `status` says and what `stop` leaves with what is there.

import { basename, dirname, resolve } from "node:path";
import { attempt } from "../../src/util/errors.ts";
import { deadlineIn, sleep, waitUntil } from "../../src/util/time.ts";
import { runtimePaths, writeFile } from "../support/project.ts";
import { liveProcesses, outcomeOf } from "./witness.ts";

const [rounds = 0, seed = 1] = Deno.args.map(Number);
const cwd = dirname(writeFile(".", "soak/package.json", {}));
const CLI = resolve("node_modules/is-ai-agent/esm/cli.js");
const RUNTIMES = [["node"], [runtimePaths().bun], [Deno.execPath(), "run", "-A"]];

const SERVE = resolve(writeFile(
  cwd,
  "soak_server.cjs",
  `const [, , shape, delay, app] = process.argv;
  if (shape === "plain") {
    const opened = require("child_process").spawn("sleep", ["600"], { argv0: app, detached: true, stdio: "ignore" });
    require("fs").appendFileSync("apps.txt", opened.pid + "\\n");
    opened.unref();
    setTimeout(() => require("http").createServer().listen(0, "127.0.0.1", function () {
      console.log("http://127.0.0.1:" + this.address().port);
      setInterval(() => console.log("tick"), 20);
    }), Number(delay));
  } else {
    const options = { stdio: "inherit", detached: shape !== "child" };
    const child = require("child_process").spawn(process.execPath, [__filename, "plain", delay, app], options);
    if (shape === "daemon") child.unref();
  }`,
));
const SHAPES = ["plain", "child", "session", "daemon"];
const FAULTS = [
  "kill launcher",
  "kill supervisor",
  "kill command",
  "kill listener",
  "stop",
  "run again",
];

let state = seed;
function random(below: number): number {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor(state / 2 ** 32 * below);
}
const pick = <T>(choices: T[]): T => choices[random(choices.length)] as T;
const pidsOf = (test: (line: string) => boolean): number[] =>
  [...liveProcesses()].filter(([, line]) => test(line)).map(([pid]) => pid);
const isServer = (line: string): boolean => line.includes(SERVE) && !line.includes(CLI);
const isSupervisor = (line: string): boolean => line.includes("supervise()");
const cli = (...args: string[]): ReturnType<typeof outcomeOf> =>
  outcomeOf(["node", CLI, ...args], cwd);

/** Strangers that note any signal: in the project's folder, with another run's tag, and listening. */
function startStranger(index: number): Deno.ChildProcess {
  const code =
    `for (const signal of ["SIGTERM", "SIGINT", "SIGHUP", "SIGCONT"]) process.on(signal, () => process.exit());
    require("http").createServer().listen(0, "127.0.0.1");`;
  const env = index % 2 ? { IS_AI_AGENT_SERVER: "another" } : {};
  return new Deno.Command("node", {
    args: ["-e", code],
    cwd,
    env,
    stdin: "null",
    stdout: "null",
    stderr: "null",
    detached: index > 1,
  }).spawn();
}

/** Whether `status` comes to agree with the processes, which take a moment to settle. */
async function isRecordTrue(): Promise<boolean> {
  for (let tries = 0; tries < 40; tries++, await sleep(100)) {
    const { json } = await cli("status");
    if (json.state !== "unknown" && json.running === pidsOf(isServer).length > 0) return true;
  }
  return false;
}

/** Plays one round, and gives what was done. */
async function playRound(): Promise<string> {
  const runtime = pick(RUNTIMES) ?? [];
  const shape = pick(SHAPES);
  const app = `app-${random(36 ** 6).toString(36)}`;
  const argv = [...runtime, CLI, "run", "--", "node", SERVE, shape, `${random(150)}`, app];
  const launcher = new Deno.Command(argv[0] ?? "", {
    args: argv.slice(1),
    cwd,
    stdin: "null",
    stdout: "null",
    stderr: "null",
  }).spawn();
  const pending: Promise<unknown>[] = [launcher.status];
  const faults = Array.from({ length: 1 + random(3) }, () => pick(FAULTS));
  for (const fault of faults) {
    await sleep(random(pick([30, 150, 400])));
    const targets = {
      "kill supervisor": pidsOf(isSupervisor),
      "kill command": pidsOf((line) => isServer(line) && line.includes(shape)),
      "kill listener": pidsOf((line) => isServer(line) && line.includes("plain")),
    }[fault];
    for (const pid of targets ?? []) attempt(() => Deno.kill(pid, "SIGKILL"));
    if (fault === "kill launcher") attempt(() => launcher.kill("SIGKILL"));
    if (fault === "stop") pending.push(cli("stop"));
    if (fault === "run again") pending.push(outcomeOf(argv, cwd));
  }
  await Promise.all(pending);
  return `${basename(runtime[0] ?? "")}, ${shape}: ${faults.join(", ")}`;
}

/** The pids of the apps that servers have opened since the last call. */
function takeApps(): number[] {
  const pids = (attempt(() => Deno.readTextFileSync(`${cwd}/apps.txt`)) ?? "").split("\n");
  writeFile(cwd, "apps.txt", "");
  return pids.filter(Boolean).map(Number);
}

const strangers = [0, 1, 2, 3].map(startStranger);
const problems = {
  orphans: [] as string[],
  "false records": [] as string[],
  "strangers signalled": [] as string[],
};
let appCount = 0;
let onlyNamed = 0;
for (let round = 1; round <= rounds; round++) {
  // A new one is younger than the run, as its own processes are.
  const young = sleep(random(200)).then(() => strangers.push(startStranger(round % 4)));
  const story = `round ${round} (${await playRound()})`;
  await young;
  // Half of the time at once, while a supervisor may still be starting.
  const wasTrue = random(2) === 0 || await isRecordTrue();
  const named = ((await cli("stop")).json.left_running ?? []) as { pid: number }[];
  // A process that stop has named is no orphan: its user knows of it.
  const unnamed = (): number[] =>
    pidsOf(isServer).filter((pid) => !named.some((each) => each.pid === pid));
  const left = unnamed();
  onlyNamed += pidsOf(isServer).length - left.length;
  const apps = takeApps();
  appCount += apps.length;
  const isClear = await waitUntil(() => pidsOf(isSupervisor).length === 0, deadlineIn(3000));
  if (!isClear || left.length + unnamed().length > 0) {
    const lines = pidsOf((line) => isServer(line) || isSupervisor(line)).map((pid) =>
      liveProcesses().get(pid)?.slice(-60)
    );
    problems.orphans.push(
      `${story}: ${left.length} left, then ${lines}; ${(await cli("status")).text}`,
    );
  }
  if (!wasTrue || (await cli("status")).code !== 1) problems["false records"].push(story);
  if (![...strangers.map(({ pid }) => pid), ...apps].every((pid) => liveProcesses().has(pid))) {
    problems["strangers signalled"].push(story);
  }
  for (
    const pid of pidsOf((line) => isServer(line) || isSupervisor(line) || line.startsWith("app-"))
  ) {
    attempt(() => Deno.kill(pid, "SIGKILL"));
  }
  attempt(() => strangers.pop()?.kill("SIGKILL"));
}
for (const stranger of strangers) attempt(() => stranger.kill("SIGKILL"));
console.log(
  `Soak of ${rounds} rounds, seed ${seed}: ${
    Object.entries(problems).map(([kind, { length }]) => `${length} ${kind}`).join(", ")
  }. Servers opened ${appCount} apps, and ${onlyNamed} of their own processes were named but not stopped.`,
);
for (const [kind, stories] of Object.entries(problems)) {
  stories.forEach((story) => console.log(`WRONG: ${kind}: ${story}`));
}
