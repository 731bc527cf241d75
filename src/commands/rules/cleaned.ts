// Asks git which files a `git clean` would take.

import { git } from "../../system/spawning/git.ts";
import { attempt } from "../../util/errors.ts";
import { remembered, type ToolCall } from "../call.ts";
import { operandsOf, valuesOf } from "../programs/options.ts";
import { isLocal } from "../shell/disk.ts";
import { commandsRun, elsewhereOf, gitCallOf } from "./rule.ts";

/** A file that `git clean` would remove. */
export interface Cleaned {
  path: string;
  /** The command takes ignored files too, such as all that a build has made. */
  takesIgnored: boolean;
}

/** The files that a call's `git clean` commands would remove, outside installed packages. It runs only `git ls-files`. */
export function cleanedBy(tool: ToolCall): Cleaned[] {
  return remembered(tool, "cleaned", () => askGit(tool));
}

function askGit(tool: ToolCall): Cleaned[] {
  return commandsRun(tool, "git", "clean").flatMap((match) => {
    const { flags } = match.command;
    const { command, place: { cwd } } = gitCallOf(match);
    const isDryRun = flags.includes("-n") || flags.includes("--dry-run");
    if (!cwd || !isLocal(cwd) || isDryRun || elsewhereOf(match)) return [];
    const excluded = valuesOf(command, /^(-[a-zA-Z]*e|--exclude)$/);
    const paths = operandsOf(command).filter((it) => !excluded.includes(it));
    const onlyIgnored = flags.includes("-X");
    const takesIgnored = onlyIgnored || flags.includes("-x");
    const args = [
      ...flags.includes("-x") ? [] : ["--exclude-standard"],
      ...onlyIgnored ? ["--ignored"] : ["--exclude=node_modules"],
      // Without `-d` or a path, it leaves a folder alone if git tracks nothing in it.
      ...flags.includes("-d") || paths.length > 0 ? [] : ["--directory"],
      ...excluded.map(({ text }) => `--exclude=${text.replace(/^--exclude=/, "")}`),
      "--",
      ...paths.every(({ isKnown }) => isKnown) ? paths.map(({ text }) => text) : [],
    ];
    // Where git cannot list the files, it cannot clean them either.
    const listed = attempt(() => git(["ls-files", "-z", "--others", ...args], { cwd })) ?? "";
    return listed.split("\0").filter((path) => path && !/(^|\/)node_modules\//.test(path))
      .map((path) => ({ path: `${cwd}/${path}`, takesIgnored }));
  });
}
