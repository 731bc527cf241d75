import { builtin } from "../../system/runtime/builtins.ts";
import { variableReader } from "../../system/runtime/globals.ts";
import { foldersFrom } from "../../system/runtime/paths.ts";
import { linkTarget } from "../../system/runtime/platform.ts";
import { has } from "../../system/runtime/project.ts";
import { warn } from "../../system/runtime/stdio.ts";
import { messageOf } from "../../util/errors.ts";
import { displayValue, escapeControls, shellWord } from "../../util/text.ts";
import { TRIAL_VARIABLE } from "../../util/trial.ts";
import { absolute, projectOf, remembered, type ToolCall } from "../call.ts";
import { mayDiscard } from "../programs/git.ts";
import { hasWord } from "../programs/options.ts";
import { placeAt } from "../shell/folders.ts";
import { comparable, foldersOf, isIn } from "./places.ts";
import { removalsIn } from "./removals.ts";
import { commandsRun, elsewhereOf, gitCallOf } from "./rule.ts";
import { type SecretOptions, secretTest } from "./secret_files.ts";
import { type Snapshot, takeSnapshot } from "./snapshot.ts";

/** For all the saves of one call. It leaves the other rules half of a guard's own limit. */
const LIMIT_MS = 10_000;
const MOST_NAMED = 5;

/** What {@linkcode saveWork} has to say. A handler can return it as it is. */
export interface SaveResult {
  /** For the model: how to get the files back, or why they could not be saved. */
  context?: string;
  /** For the person: why the files could not be saved. */
  message?: string;
}

/** The top of the repository that this folder is in. A repository of dotfiles in the home folder is none. */
function repositoryOf(folder: string): string | undefined {
  const top = foldersFrom(folder).find((each) => has(each, ".git"));
  return top === absolute("~") ? undefined : top;
}

/** The repositories in which a call may discard work, each with whether the call may drop a stash there. */
function repositoriesAtRisk(tool: ToolCall): Map<string, boolean> {
  const found = new Map<string, boolean>();
  function add(folder: string | null, dropsStash = false): void {
    const top = repositoryOf(folder ?? projectOf(tool));
    if (top) found.set(top, dropsStash || !!found.get(top));
  }
  for (const match of commandsRun(tool, "git")) {
    const { command, place } = gitCallOf(match);
    if (!mayDiscard(command) || elsewhereOf(match)) continue;
    add(place.cwd, command[0]?.text === "stash" && hasWord(command, /^(drop|clear|pop)$/));
    // `git worktree remove` discards the work in the folder that it names.
    const operands = command[0]?.text === "worktree" && hasWord(command, /^remove$/) ? command : [];
    for (const word of operands) add(placeAt(place, word).cwd);
  }
  for (const { realPaths: [path] } of removalsIn(tool)) {
    if (path && !isIn(comparable(path), foldersOf(tool).project)) continue;
    // A save is lost if its repository is removed. A worktree's save is kept in the main repository, and survives.
    const isWorktree = path && has(path, ".git") && !has(path, ".git/HEAD");
    add(!path ? null : isWorktree ? path : builtin("path").posix.dirname(path));
  }
  return found;
}

/** One line that says what was saved and how to get it back. `git` is the command, with the folder if it needs one. */
function describe({ commit, hasFiles, stashes, leftOut }: Snapshot, git: string): string {
  const named = leftOut.slice(0, MOST_NAMED).map(({ path, why }) =>
    `${displayValue(path)} (${why})`
  );
  const more = leftOut.length > MOST_NAMED ? ` and ${leftOut.length - MOST_NAMED} more` : "";
  const ids = stashes.slice(0, MOST_NAMED).map((id) => id.slice(0, 12));
  return [
    hasFiles && "The uncommitted work was saved first. To get a file back, run " +
      `\`${git} restore --source=${commit?.slice(0, 12)} -- FILE\`, or give \`:/\` for all files.`,
    ids.length > 0 &&
    `To get a stash back, run \`${git} stash apply ID\`. The newest first, they are ${
      ids.join(", ")
    }.`,
    named.length > 0 && `Not saved: ${named.join(", ")}${more}.`,
  ].filter(Boolean).join(" ");
}

function save(tool: ToolCall, isSecret: (path: string) => boolean): SaveResult {
  const deadline = Date.now() + LIMIT_MS;
  const lines: string[] = [];
  const failures: string[] = [];
  const attempting = (work: () => void): void => {
    try {
      work();
    } catch (error) {
      const cause = displayValue(messageOf(error));
      failures.push(`The uncommitted work could not be saved before this call: ${cause}`);
    }
  };
  attempting(() => {
    for (const [top, keepsStashes] of repositoriesAtRisk(tool)) {
      if (variableReader()(TRIAL_VARIABLE)) {
        lines.push("Any uncommitted work would be saved first.");
        continue;
      }
      const isHere = linkTarget(top) === linkTarget(repositoryOf(absolute(tool.cwd)) ?? "");
      const git = isHere ? "git" : `git -C ${escapeControls(shellWord(top))}`;
      attempting(() =>
        lines.push(describe(takeSnapshot(top, { keepsStashes, isSecret, deadline }), git))
      );
    }
  });
  // Some hosts show neither a message nor context before a call, but log what a hook prints.
  failures.forEach(warn);
  const context = [...new Set(lines), ...failures].filter(Boolean).join(" ");
  return { ...context && { context }, ...failures.length > 0 && { message: failures.join(" ") } };
}

/**
 * Before a call that may discard files, records the uncommitted work as a commit in the reflog of
 * `refs/is-ai-agent/saves`. It changes no file, index, stash or branch, and denies nothing. It leaves out
 * files that are ignored or hold secrets, and `options` say which those are, as for `touchesSecret`.
 *
 * @example
 * ```ts
 * import { saveWork } from "@sdairs/is-ai-agent/commands";
 * import { assertEquals } from "@std/assert";
 *
 * assertEquals(saveWork({ command: "git status" }), {});
 * ```
 */
export function saveWork(tool: ToolCall, options: SecretOptions = {}): SaveResult {
  const question = `save ${JSON.stringify(options)}`;
  return { ...remembered(tool, question, () => save(tool, secretTest(tool, options))) };
}
