// Names a guard and its bundle in a way that can be committed, and finds those names in a host's files.

import { builtin } from "../system/runtime/builtins.ts";
import { isBelow } from "../system/runtime/paths.ts";
import { linkTarget } from "../system/runtime/platform.ts";
import { GUARDS_FOLDER, projectTop } from "../system/runtime/project.ts";
import { ownRuntime, type RuntimeName } from "../system/runtime/runtimes.ts";

/** A person's own hook may mention a bundle too, so each form of our lines has the text around its path. */
const OUR_LINES = [
  /\+ ?'(?:\/\.\.)*\/\.agent-guards\/([\w.-]+\.cjs)'\)/,
  /(?:\bnode|--no-install|--no-config) (?:\.\.\/)*\.agent-guards\/([\w.-]+\.cjs) [a-z]/,
  /default await import\(".*\/\.agent-guards\/([\w.-]+\.cjs)"\)/,
  // The line that f4d5462 wrote.
  /set -- (?:~\/)?\.agent-guards\/([\w.-]+\.cjs) [a-z]/,
];
const RUNTIME = /(?:^|"command":"|"runtime":"|command = ")(node|bun|deno)[ "]/m;
/** The line that d7913a3 wrote. In the text of a file, its quotes may be escaped. */
const OLD_LINE = /is-ai-agent hooks run \\?"([^"\\]+)\\?"(?: --user)? --host [\w-]+/;

/** Where guards are installed: in a project, or for the user. */
export interface Scope {
  /** The top of the project, or the home folder. */
  top: string;
  isUsers: boolean;
}

/** A guard that is installed, or is about to be. */
export interface Guard extends Scope {
  /** The name of its bundle's file. */
  name: string;
  /** The runtime that its lines start. */
  runtime: RuntimeName;
}

/** The guard that some text starts. */
export interface Mention {
  name: string;
  /** The runtime that the text names. An earlier release's line names none. */
  runtime?: RuntimeName | undefined;
  /** Its source, if the text has the line of d7913a3, which ran the source and had no bundle. */
  oldSource?: string;
}

/** The user's own scope. */
export function userScope(): Scope {
  const home = builtin("os").homedir();
  return { top: linkTarget(home) ?? home, isUsers: true };
}

/** The project that this folder is in. The home folder is none. */
export function projectScope(folder: string): Scope | undefined {
  const home = userScope().top;
  const top = projectTop(folder, home);
  return top === home ? undefined : { top, isUsers: false };
}

/** A file's path from this folder, with forward slashes. */
export function pathFrom(folder: string, file: string): string {
  const { relative, sep } = builtin("path");
  return relative(folder, file).replaceAll(sep, "/");
}

/** From the whole path, so that two packages can each have a guard.mjs. It needs no quotes in any shell. */
function bundleName(source: string): string {
  const words = source.replace(/\.\w+$/, "").match(/\w+/g) ?? ["guard"];
  return `${words.join("-").slice(-100)}.cjs`;
}

/** The guard that is in this file, with that file's path from the top. Throws if it is outside the project. */
export function guardIn(file: string, scope: Scope): Guard & { source: string } {
  const { basename, dirname, join } = builtin("path");
  const real = join(linkTarget(dirname(file)) ?? dirname(file), basename(file));
  if (!scope.isUsers && !isBelow(real, scope.top)) {
    throw new Error(`${file} is outside the project ${scope.top}. Move it there, or use --user`);
  }
  const source = pathFrom(scope.top, real);
  return { ...scope, source, name: bundleName(source), runtime: ownRuntime() };
}

/** The path of a guard's bundle from the top. */
export function bundlePath({ name }: Guard): string {
  return `${GUARDS_FOLDER}/${name}`;
}

/** The file of a guard's bundle. */
export function bundleFile(guard: Guard): string {
  return builtin("path").join(guard.top, bundlePath(guard));
}

/** The guard that this text starts, if it has a line of ours. */
export function mentionIn(text: string): Mention | undefined {
  const name = OUR_LINES.map((line) => line.exec(text)?.[1]).find(Boolean);
  if (name) return { name, runtime: RUNTIME.exec(text)?.[1] as RuntimeName | undefined };
  const oldSource = OLD_LINE.exec(text)?.[1];
  if (!oldSource) return undefined;
  const { isAbsolute } = builtin("path");
  return {
    name: bundleName(isAbsolute(oldSource) ? pathFrom(userScope().top, oldSource) : oldSource),
    oldSource,
  };
}
