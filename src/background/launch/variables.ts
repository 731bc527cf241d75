// A run keeps the names of its variables, never their values. So a restart can tell which it lacks.

import { markersInOrder, NAME_VARIABLES } from "../../core/engine.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { foldersFrom } from "../../system/runtime/paths.ts";
import type { Spec } from "../store/record.ts";

type Variables = Record<string, string | undefined>;

/**
 * What shells, terminals, package managers and agents set for every command. A name that is missing here
 * only makes `restart` ask for a variable that the server can do without.
 */
const AMBIENT =
  /^(?:(?:P?NPM|COREPACK|YARN|BERRY|TERM|SSH|TMUX|VSCODE|LC|XDG|CLAUDE_CODE|CODEX|IS_AI_AGENT)(?:_.*)?|_|(?:OLD)?PWD|(?:INIT|PROJECT)_CWD|SHLVL|COLOR(?:TERM)?|NODE(?:_PATH)?|(?:GIT_)?(?:EDITOR|PAGER)|COLUMNS|LINES|PATH)$/i;

/** The names of those variables that may have been meant for the server. */
export function ownNames(env: Variables): string[] {
  const agents = [
    ...NAME_VARIABLES,
    ...markersInOrder(() => true).map(({ marker }) => marker.variable),
  ];
  return Object.keys(env).filter((name) =>
    env[name] !== undefined && !AMBIENT.test(name) && !agents.includes(name)
  );
}

/** This process's variables, made as like those of an ended run as they can be. */
export function variablesLike({ project, script, port_variable, variables }: Spec): Variables {
  const { delimiter, join } = builtin("path");
  const env: Variables = { ...globalThis.process.env };
  for (const name of ownNames(env)) if (variables?.includes(name) === false) delete env[name];
  if (port_variable) env.PORT = `${port_variable}`;
  if (!script) return env;
  // A package script had the project's own commands on its PATH.
  const own = foldersFrom(project).map((folder) => join(folder, "node_modules", ".bin"));
  return { ...env, npm_lifecycle_event: script, PATH: [...own, env.PATH].join(delimiter) };
}
