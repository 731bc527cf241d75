// Tells which processes are which agents.

import { CATALOGUE } from "../core/catalogue.ts";
import type { CatalogueEntry } from "../core/catalogue_entry.ts";
import type { AgentId } from "../core/generated_ids.ts";
import type { ReadVariable } from "../system/variables.ts";
import type { Tree, TreeProcess } from "../system/walk.ts";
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

/** Whether the file at `path` is directly in a folder that ends like `pattern`. A last `*` is any one folder. */
function isInFolder(path: string, pattern: string): boolean {
  const isAny = pattern.endsWith("/*");
  const folder = path.split("/").slice(0, isAny ? -2 : -1).join("/");
  return folder.endsWith(`/${isAny ? pattern.slice(0, -2) : pattern}`);
}

const WITH_FOLDERS = CATALOGUE.filter(({ programFolders }) => programFolders);
const WITH_PID = CATALOGUE.filter(({ pidVariable }) => pidVariable);

function entryByFolder(
  { name, path }: Launch,
  argv: readonly string[],
): CatalogueEntry | undefined {
  for (const entry of WITH_FOLDERS) {
    const paths = name && name === entry.launcher
      ? argv.map((arg) => arg.replaceAll("\\", "/"))
      : [path];
    for (const folder of entry.programFolders ?? []) {
      if (paths.some((each) => isInFolder(each, folder))) return entry;
    }
  }
  return undefined;
}

function entryLaunched(launch: Launch, argv: readonly string[]): CatalogueEntry | undefined {
  const { name = "", path, packages } = launch;
  for (const each of packages) {
    const entry = CATALOGUE.find((entry) => entry.packages?.includes(each));
    if (entry) return entry;
  }
  const entry = CATALOGUE.find(({ programs }) => programs?.includes(name)) ??
    entryByFolder(launch, argv);
  if (entry?.desktopAppFolder && isInFolder(path, entry.desktopAppFolder)) return undefined;
  // Another package's command of the same name is not the agent.
  return entry?.packages && packages.length > 0 ? undefined : entry;
}

/** The pid that an agent's own variable gives. */
export function namedPid({ pidVariable }: CatalogueEntry, read: ReadVariable): number | undefined {
  const value = pidVariable && read(pidVariable)?.trim();
  return value && String(Number.parseInt(value)) === value ? Number(value) : undefined;
}

/**
 * The agents among these processes, with neighbours of one agent merged. With `read` given, a process
 * that an agent's pid variable names is that agent too.
 */
export function identifyAncestors(
  processes: readonly TreeProcess[],
  read?: ReadVariable,
): Ancestor[] {
  const ancestors: Ancestor[] = [];
  const withPid = new Map(WITH_PID.map((entry) => [read && namedPid(entry, read), entry]));
  for (const process of processes) {
    const launch = launchOf(process);
    const entry = (launch && entryLaunched(launch, process.argv)) ??
      (process.pid ? withPid.get(process.pid) : undefined);
    if (!entry || entry.id === ancestors.at(-1)?.id) continue;
    // The name is always a word from the catalogue, since a process's arguments can hold secrets.
    const names = [...entry.programs ?? [], ...entry.packages ?? [], entry.id];
    const program = names.find((name) => name === launch?.name) ?? names[0] ?? "";
    ancestors.push({ id: entry.id, name: entry.name, pid: process.pid, program });
  }
  return ancestors;
}

/** Argument lists that were passed in, as a whole tree. Anything but a list of strings is left out. */
export function givenTree(ancestors: unknown): Tree {
  const lists: unknown[] = Array.isArray(ancestors) ? ancestors : [];
  const processes = lists
    .filter((argv): argv is string[] =>
      Array.isArray(argv) && argv.every((arg) => typeof arg === "string")
    )
    .map((argv) => ({ pid: null, argv }));
  return { processes, isWhole: processes.length === lists.length };
}
