// Tells which processes are which agents.

import { CATALOGUE } from "../core/catalogue.ts";
import { displayName, entryFor } from "../core/engine.ts";
import type { AgentId } from "../core/generated_ids.ts";
import type { ReadVariable } from "../system/runtime/globals.ts";
import type { Tree, TreeProcess } from "../system/processes/walk.ts";
import { type Launch, launchOf } from "./launch.ts";
import { isOnlyAName } from "./namesakes.ts";
import { ALL_TRAITS, type Traits, traitsOf } from "./traits.ts";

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

/** One process of an agent. */
export interface AgentProcess extends Ancestor {
  /** Its place in the tree, where 0 is our parent. */
  index: number;
  /** Only its name shows the agent, and it may be other software of that name. */
  isDoubtful: boolean;
}

const WITH_FOLDERS = ALL_TRAITS.filter(([, { programFolders }]) => programFolders);
const WITH_PID = ALL_TRAITS.filter(([, { pidVariable }]) => pidVariable);

function agentByFolder({ name, path }: Launch, argv: readonly string[]): AgentId | undefined {
  return WITH_FOLDERS.find(([, { launcher, programFolders = [] }]) => {
    const paths = name && name === launcher ? argv.map((arg) => arg.replaceAll("\\", "/")) : [path];
    return programFolders.some((folder) => paths.some((each) => isInFolder(each, folder)));
  })?.[0];
}

/**
 * A title is cut to the length of the command line that it replaces, so `kimi-code` can become
 * `kimi-co`. The cut must come after a dash, since `cursor` and `mastra` are programs of their own.
 */
function agentByCutTitle([title = "", ...args]: readonly string[]): AgentId | undefined {
  if (args.length > 0 || !title.includes("-")) return undefined;
  const agents = CATALOGUE.filter(({ programs }) => programs?.some((it) => it.startsWith(title)));
  return agents.length === 1 ? agents[0]?.id : undefined;
}

function agentLaunched(launch: Launch, argv: readonly string[]): AgentId | undefined {
  const { name = "", path, packages } = launch;
  for (const each of packages) {
    const owner = ALL_TRAITS.find(([, traits]) => traits.packages?.includes(each));
    if (owner) return owner[0];
  }
  const id = CATALOGUE.find(({ programs }) => programs?.includes(name))?.id ??
    agentByFolder(launch, argv) ?? agentByCutTitle(argv);
  const { desktopAppFolder, packages: own } = id ? traitsOf(id) : {};
  if (desktopAppFolder && isInFolder(path, desktopAppFolder)) return undefined;
  // Another package's command of the same name is not the agent.
  return own && packages.length > 0 ? undefined : id;
}

/** A packager that wraps an agent renames its real program, as Nix does to `codex-raw`. */
function agentRenamed({ name = "" }: Launch): AgentId | undefined {
  const original = name.replace(/[-_.](?:raw|real|orig(?:inal)?|bin|(?:un)?wrapped)$/, "");
  if (original === name) return undefined;
  return CATALOGUE.find(({ programs }) => programs?.includes(original))?.id;
}

/** The pid that an agent's own variable gives. */
export function namedPid({ pidVariable }: Traits, read: ReadVariable): number | undefined {
  const value = pidVariable && read(pidVariable)?.trim();
  return value && String(Number.parseInt(value)) === value ? Number(value) : undefined;
}

/** The processes that are agents. With `read` given, so is one that an agent's pid variable names. */
export function agentProcesses(
  processes: readonly TreeProcess[],
  read?: ReadVariable,
): AgentProcess[] {
  const byPid = new Map(WITH_PID.map(([id, traits]) => [read && namedPid(traits, read), id]));
  return processes.flatMap((process, index) => {
    const { pid, argv } = process;
    const launch = launchOf(process);
    const idByPid = pid ? byPid.get(pid) : undefined;
    const known = (launch && agentLaunched(launch, argv)) ?? idByPid;
    // A renamed program counts only beside the agent's marker, so not where there are no variables to read.
    const id = known ?? (read && launch && agentRenamed(launch));
    if (!id) return [];
    const traits = traitsOf(id);
    // The name is always a word from our tables, since a process's arguments can hold secrets.
    const names = [...entryFor(id)?.programs ?? [], ...traits.packages ?? [], id];
    return {
      id,
      name: displayName(id),
      pid,
      program: names.find((name) => name === launch?.name) ?? names[0] ?? "",
      index,
      isDoubtful: !known || (!!launch && id !== idByPid && names.includes(launch.name ?? "") &&
        isOnlyAName(traits, launch, process)),
    };
  });
}

/** Each agent once for a row of its processes, such as a launcher and the program that it starts. */
export function mergeNeighbours(agents: readonly AgentProcess[]): Ancestor[] {
  return agents.filter(({ id }, index) => id !== agents[index - 1]?.id)
    .map(({ id, name, pid, program }) => ({ id, name, pid, program }));
}

/** The agents among these processes, by their names and packages alone. */
export function identifyAncestors(processes: readonly TreeProcess[]): Ancestor[] {
  return mergeNeighbours(agentProcesses(processes));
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
