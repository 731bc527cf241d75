// Paths and programs that the scripts and tests share.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const IS_WINDOWS = Deno.build.os === "windows";

/** The absolute path of a file in the checkout. */
export function fromRoot(...parts: string[]): string {
  return join(fileURLToPath(new URL("../..", import.meta.url)), ...parts);
}

/** The full path of a program on PATH. */
export function which(name: string): string {
  const files = IS_WINDOWS ? [`${name}.exe`, `${name}.cmd`] : [name];
  const found = (Deno.env.get("PATH") ?? "").split(delimiter)
    .flatMap((folder) => files.map((file) => join(folder, file)))
    .find((path) => existsSync(path));
  if (!found) throw new Error(`${name} is not on PATH`);
  return found;
}

/** The three runtimes' programs. Bun is the one that package.json pins. */
export function runtimePaths(): { node: string; deno: string; bun: string } {
  return {
    node: which("node"),
    deno: Deno.execPath(),
    bun: fromRoot("node_modules/bun/bin/bun.exe"),
  };
}

export interface RunOptions {
  cwd?: string;
  /** The whole environment. Without it, ours is inherited. */
  env?: Record<string, string>;
  input?: string;
}

function command(
  [file = "", ...args]: string[],
  options: RunOptions,
  output: "piped" | "inherit",
): Deno.Command {
  return new Deno.Command(file, {
    args,
    cwd: options.cwd ?? fromRoot(),
    env: options.env ?? {},
    clearEnv: options.env !== undefined,
    stdin: options.input === undefined ? "null" : "piped",
    stdout: output,
    stderr: output,
  });
}

/** Runs a program with its output shown. Throws if it fails. */
export async function run(argv: string[], options: RunOptions = {}): Promise<void> {
  const { code } = await command(argv, options, "inherit").spawn().status;
  if (code !== 0) throw new Error(`${argv.slice(0, 2).join(" ")} exited with ${code}`);
}

/** The stdout of a program. Throws with all its output if it fails. */
export async function capture(argv: string[], options: RunOptions = {}): Promise<string> {
  const child = command(argv, options, "piped").spawn();
  const [{ code, stdout, stderr }] = await Promise.all([
    child.output(),
    options.input === undefined ? null : new Blob([options.input]).stream().pipeTo(child.stdin),
  ]);
  const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  if (code !== 0) throw new Error(`${argv.join(" ")} exited with ${code}\n${out}${err}`);
  return out ?? "";
}

/** Writes a file under `dir`, with its folders, and returns its path. An object becomes JSON. */
export function writeFile(dir: string, name: string, content: string | object): string {
  const path = join(dir, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  return path;
}

/** Calls `use` with a new folder outside the checkout, and removes it afterwards. */
export async function withTempDir<T>(use: (dir: string) => T | Promise<T>): Promise<T> {
  const dir = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "is-ai-agent-" }));
  try {
    return await use(dir);
  } finally {
    Deno.removeSync(dir, { recursive: true });
  }
}

/** What a program needs in order to start, and none of the markers or secrets of our caller. */
export function bareEnv(): Record<string, string> {
  const names = ["PATH", "NO_COLOR", "TMPDIR", "DENO_DIR"];
  if (IS_WINDOWS) names.push("SystemRoot", "ComSpec", "PATHEXT", "TEMP", "LOCALAPPDATA", "APPDATA");
  return Object.fromEntries(names.flatMap((name) => {
    const value = Deno.env.get(name);
    return value === undefined ? [] : [[name, value]];
  }));
}

/** These words as one line for sh. */
export function shellLine(argv: readonly string[]): string {
  const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;
  return argv.map((word) => /^[\w/.-]+$/.test(word) ? word : quoted(word)).join(" ");
}
