// What is really there. Not through the package, which is what is being tested.

import { readdirSync, readFileSync } from "node:fs";
import { attempt } from "../../src/util/errors.ts";

/** The command line of every live process in this namespace, by pid. */
export function liveProcesses(): Map<number, string> {
  const read = (path: string): string => attempt(() => readFileSync(`/proc/${path}`, "utf8")) ?? "";
  // A zombie has no command line.
  return new Map(
    readdirSync("/proc").filter((name) => /^\d+$/.test(name))
      .map((pid) => [Number(pid), read(`${pid}/cmdline`).replaceAll("\0", " ")] as const)
      .filter(([, line]) => line),
  );
}

/** The exit status of a command, and the last JSON line that it printed. */
export async function outcomeOf(
  [file = "", ...args]: string[],
  cwd: string,
): Promise<{ code: number; text: string; json: Record<string, unknown> }> {
  const { code, stdout, stderr } = await new Deno.Command(file, { args, cwd, stdin: "null" })
    .output();
  const text = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes)).join("");
  return { code, text, json: attempt(() => JSON.parse(text.match(/^\{.*/gm)?.at(-1) ?? "")) ?? {} };
}

/** Throws with this problem unless all is right. */
export function expect(isRight: boolean, problem: string): void {
  if (!isRight) throw new Error(problem);
}
