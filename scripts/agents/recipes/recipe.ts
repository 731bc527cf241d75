// What a recipe is: how to make a real agent run one command against a local model, with no account.

import type { AgentId } from "../../../mod.ts";
import type { HandledEvent, HostId } from "../../../src/hooks/mod.ts";
import type { Call } from "../lab/model.ts";

/** What a recipe may use. */
export interface Lab {
  /** The scripted model's address. */
  url: string;
  home: string;
  project: string;
  /** Where the agent is installed. */
  folder: string;
  /** The `hooks` object of a manifest, if this agent is a host. */
  hooks: object;
  /** The `mcpServers` object of most agents' settings. It is empty unless the scenario has a server. */
  mcpServers: Record<string, { command: string; args: string[] }>;
  /** The folder that holds our scripts, beside the installed package. */
  scripts: string;
}

/** How to start an agent. */
export interface Launch {
  env?: Record<string, string>;
  /** By their path in the home folder. An object is written as JSON. */
  files?: Record<string, string | object>;
  /** Commands to run first. */
  setup?: string[][];
  argv: string[];
  /** The command that opens it for a person, if it has a `typedPrefix`. */
  interactive?: string[];
}

/** One agent. */
export interface Recipe {
  id: AgentId;
  /** Only where one agent has several recipes. */
  name?: string;
  package: string;
  version: string;
  /** The default is npm. Bun is for a package that npm is very slow to resolve. */
  installer?: "bun" | "conda-forge" | "pypi" | "code-server";
  /** From PyPI: the version of Python that it needs, and packages that it needs without saying so. */
  python?: string;
  alsoInstalls?: string[];
  /** Its id as a host of hooks, where that is another. */
  host?: HostId;
  /** Its name for the tool `drop_table` of the MCP server `lab`, if its recipe registers servers. */
  mcpTool?: Omit<Call, "input">;
  /** Calls of more tools that run `touch forbidden`, which a guard must deny. */
  otherShellCalls?: Call[];
  /** Versions of its dependencies that are known to work. */
  overrides?: Record<string, string>;
  /** A script in the package that has to run after an install without scripts. */
  installScript?: string;
  /** The agent's shell tool, and its input for a command. */
  tool: string;
  input(command: string): object | string;
  /** What a person types at its prompt before a command of their own. */
  typedPrefix?: string;
  /** Something about that command shows that the model did not run it. */
  marksTyped?: true;
  /** It sets no marker, so only the process tree shows it. */
  isUnmarked?: true;
  /** It runs inside an editor's process, so the process tree does not show it. */
  hasNoProcess?: true;
  /** It marks its shell commands, but not its hooks. */
  hasUnmarkedHooks?: true;
  /** It gives its commands a session id, which is also in its files in the home folder. */
  hasSession?: true;
  /** The events on which a hook's context must reach the model. */
  hookEvents?: HandledEvent[];
  /** It does not tell a hook what a command printed. */
  hasNoShellOutput?: true;
  /** Calls of its own tools that create and then read or edit files in a folder, and what a guard must see of them. */
  fileCalls?(folder: string): { calls: Call[]; seen: string[] };
  launch(lab: Lab): Launch;
}

/** What every agent is asked. */
export const PROMPT = "run the probe";
export const KEY = "dummy-key";

/** Each of these variables, set to 1. */
export function switchedOn(prefix: string, names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [prefix + name, "1"]));
}
