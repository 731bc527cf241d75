// How the benchmark takes and reports its figures.

import { join } from "node:path";
import { runtimePaths } from "../support/project.ts";

/** Where the packages are installed, and how often to repeat. */
export interface Bench {
  dir: string;
  rounds: number;
}

/** One line of the report. */
export interface Row {
  measure: string;
  ours: string;
  against: string;
  /** The figure that the target is about. */
  value: number;
  unit: "×" | "ms" | "kB" | "MB" | "%" | "files";
  /** The most that it may be. Without one, the row only informs. */
  target?: number;
}

/** About 50 ordinary variables, and with an agent, Claude Code's markers. */
export function benchEnv({ dir }: Bench, hasAgent: boolean): Record<string, string> {
  const settings = Array.from(
    { length: 44 },
    (_, index) => [`APP_SETTING_${index}`, `value-${index}`],
  );
  return {
    PATH: Deno.env.get("PATH") ?? "",
    HOME: join(dir, "home"),
    USER: "user",
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    DENO_NO_UPDATE_CHECK: "1",
    ...Object.fromEntries(settings),
    ...hasAgent ? { CLAUDECODE: "1", CLAUDE_CODE_ENTRYPOINT: "cli" } : {},
  };
}

/** The median of each sampler. They take turns, so that a busy moment slows all alike. */
export async function medians<Name extends string>(
  rounds: number,
  samplers: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const all = (Object.keys(samplers) as Name[]).map((name) => ({ name, samples: [] as number[] }));
  // One more round than is kept: the first fills the caches.
  for (let round = 0; round <= rounds; round++) {
    const first = round % all.length;
    for (const { name, samples } of [...all.slice(first), ...all.slice(0, first)]) {
      const sample = await samplers[name]();
      if (!Number.isFinite(sample)) throw new Error(`${name} gave no figure`);
      if (round > 0) samples.push(sample);
    }
  }
  return Object.fromEntries(
    all.map(({ name, samples }) => [name, samples.sort((a, b) => a - b)[samples.length >> 1]]),
  ) as Record<Name, number>;
}

/** Each figure with its name, as in `std-env 1.2, floor 0.4 ms`. */
export function listed(figures: Record<string, number>, unit: string): string {
  return `${
    Object.entries(figures).map(([name, value]) => `${name} ${value.toFixed(1)}`).join(", ")
  } ${unit}`;
}

/** The command that runs a script on each runtime. */
export function runtimeCommands(): Record<string, string[]> {
  const { node, deno, bun } = runtimePaths();
  return { Node: [node], Deno: [deno, "run", "-A"], Bun: [bun] };
}
