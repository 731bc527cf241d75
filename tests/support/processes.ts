// Real child processes on the three runtimes. Node and Bun run the npm build.

import { pathToFileURL } from "node:url";
import {
  bareEnv,
  fromRoot,
  IS_WINDOWS,
  runtimePaths,
  shellLine,
  withTempDir,
  writeFile,
} from "../../scripts/support/project.ts";
import { sleep } from "../../src/util/time.ts";

export { fromRoot, IS_WINDOWS, shellLine, sleep, writeFile };
export const IS_LINUX = Deno.build.os === "linux";
/** Only ends a test that would hang. */
const HANG_MS = 120_000;
export const PATHS = runtimePaths();

function runtime(name, argv, file) {
  return {
    name,
    argv,
    cli: [...argv, file("cli")],
    /** The URL of an entry point, such as `src/hooks/mod`. */
    url: (entry) => pathToFileURL(file(entry)).href,
  };
}

const built = (entry) => fromRoot("esm", `${entry}.js`);
export const NODE = runtime("Node", [PATHS.node], built);
const BUN = runtime("Bun", [PATHS.bun], built);
export const DENO = runtime("Deno", [PATHS.deno, "run", "-A"], (entry) => fromRoot(`${entry}.ts`));
export const RUNTIMES = [NODE, DENO, BUN];

/** Starts a process from an empty environment. `done` has its output and how it ended. */
export function start([file, ...args], { env = {}, cwd, keepStdin = false } = {}) {
  const { NO_COLOR: _, ...base } = bareEnv();
  const child = new Deno.Command(file, {
    args,
    cwd,
    clearEnv: true,
    env: { ...base, HOME: Deno.env.get("HOME") ?? "", DENO_NO_UPDATE_CHECK: "1", ...env },
    stdin: keepStdin ? "piped" : "null",
    stdout: "piped",
    stderr: "piped",
    signal: AbortSignal.timeout(HANG_MS),
  }).spawn();
  const seen = { stdout: "", stderr: "" };
  const copy = async (name) => {
    for await (const text of child[name].pipeThrough(new TextDecoderStream())) seen[name] += text;
  };
  const done = Promise.all([child.status, copy("stdout"), copy("stderr")])
    .then(([{ code, signal }]) => ({ code, signal, ...seen }));
  return { child, seen, done };
}

/** Runs a process to its end, with `input` as all of its stdin. */
export async function exec(argv, { input, ...options } = {}) {
  const { child, done } = start(argv, { ...options, keepStdin: input !== undefined });
  // A process may refuse its input half-way.
  if (input !== undefined) await new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
  return await done;
}

/** The command that runs `argv` on a terminal. Linux only. */
export function onTerminal(argv) {
  return ["script", "--quiet", "--return", "--command", `exec ${shellLine(argv)}`, "/dev/null"];
}

/** The exit status and stderr of a process whose stdout nobody reads. */
export async function execWithClosedStdout(argv, options) {
  const line = `{ sleep 0.2; ${shellLine(argv)}; echo "status $?" >&2; } | true`;
  return (await exec(["sh", "-c", line], options)).stderr;
}

/** The first truthy value of `get`. */
export async function eventually(get) {
  for (const deadline = Date.now() + HANG_MS / 4; Date.now() < deadline; await sleep(25)) {
    const value = await get();
    if (value) return value;
  }
  throw new Error(`never became true: ${get}`);
}

/** A test with a folder of its own. */
export function testInFolder(name, test, { ignore = false } = {}) {
  Deno.test(name, { ignore }, (context) => withTempDir((dir) => test(dir, context)));
}

/** A test for each runtime, each with a folder of its own. */
export function testOnRuntimes(name, test, options) {
  for (const runtime of RUNTIMES) {
    testInFolder(`${name} (${runtime.name})`, (dir) => test(runtime, dir), options);
  }
}
