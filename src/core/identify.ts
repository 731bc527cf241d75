// Which processes are which agents.

import type { Tree, TreeProcess } from "../system/walk.ts";
import { CATALOGUE } from "./catalogue.ts";
import type { CatalogueEntry } from "./catalogue_entry.ts";
import type { AgentId } from "./generated_ids.ts";
import { type Launch, launchOf } from "./launch.ts";

/** An agent above this process. */
export interface Ancestor {
  /** Its id in the catalogue. */
  id: AgentId;
  /** The name to show. */
  name: string;
  /** Its nearest process, or null when the ancestors were given. */
  pid: number | null;
  /** The program name that matched, such as `cn`. */
  program: string;
}

function entryOf({ name = "", path, packages }: Launch): CatalogueEntry | undefined {
  for (const each of packages) {
    const entry = CATALOGUE.find((entry) => entry.packages?.includes(each));
    if (entry) return entry;
  }
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  const entry = CATALOGUE.find(({ programs, programFolder }) =>
    programs?.includes(name) || (programFolder && folder.endsWith(`/${programFolder}/`))
  );
  // Another package's command of the same name is not the agent.
  return entry?.packages && packages.length > 0 ? undefined : entry;
}

/** The agents among these processes, with neighbours of one agent merged. */
export function identifyAncestors(processes: readonly TreeProcess[]): Ancestor[] {
  const ancestors: Ancestor[] = [];
  for (const process of processes) {
    const launch = launchOf(process);
    const entry = launch && entryOf(launch);
    if (!entry || entry.id === ancestors.at(-1)?.id) continue;
    // Always a word of the catalogue, since arguments can hold secrets.
    const names = [...entry.programs ?? [], ...entry.packages ?? [], entry.id];
    const program = names.find((name) => name === launch.name) ?? names[0] ?? "";
    ancestors.push({ id: entry.id, name: entry.name, pid: process.pid, program });
  }
  return ancestors;
}

/** Argument lists that a caller gave, as a whole tree. What is no list of strings is left out. */
export function givenTree(ancestors: unknown): Tree {
  const lists: unknown[] = Array.isArray(ancestors) ? ancestors : [];
  const processes = lists
    .filter((argv): argv is string[] =>
      Array.isArray(argv) && argv.every((arg) => typeof arg === "string")
    )
    .map((argv) => ({ pid: null, argv }));
  return { processes, isWhole: processes.length === lists.length };
}
