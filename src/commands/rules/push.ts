import type { ToolCall } from "../call.ts";
import type { Match } from "../match.ts";
import { commandsRun, reasonFor, shown } from "./rule.ts";

const TAKES_VALUE = /^(-[a-np-z46]*o|--(push-option|repo|receive-pack|exec))$/;
/** Given with `git -c`, these force every push. */
const FORCING_SETTING = /^remote\..+\.(push=\+|mirror(=(true|yes|on|1))?$)/i;

/** Git takes any start of a long option that no other has. */
function abbreviates(word: string, option: string, least: number): boolean {
  return word.length >= least && option.startsWith(word);
}

function isForced({ command: { args } }: Match, subcommand: string): boolean {
  const start = args.indexOf(subcommand);
  let hasFlag = false;
  let isDryRun = false;
  let areOptionsOver = false;
  let isForcedAnyway = args.slice(0, start).some((arg) => FORCING_SETTING.test(arg));
  for (let at = start + 1; at < args.length; at++) {
    const word = args[at] ?? "";
    // After `o`, the rest of a short option is its value.
    const letters = /^-([a-np-z46]*)/.exec(word)?.[1] ?? "";
    if (areOptionsOver || !word.startsWith("-")) isForcedAnyway ||= word.startsWith("+");
    else {
      areOptionsOver = word === "--";
      hasFlag = word === "--force" || letters.includes("f") || (hasFlag && word !== "--no-force");
      isDryRun = abbreviates(word, "--dry-run", 4) || letters.includes("n") ||
        (isDryRun && !word.startsWith("--no-d"));
      isForcedAnyway ||= abbreviates(word, "--mirror", 3);
      if (TAKES_VALUE.test(word)) at++;
    }
  }
  return (hasFlag || isForcedAnyway) && !isDryRun;
}

/**
 * The reason to deny a push that can overwrite others' commits, or undefined. `--force-with-lease`
 * and a dry run pass.
 *
 * @example
 * ```ts
 * import { forcesPush } from "@sdairs/is-ai-agent/commands";
 * import { assert } from "@std/assert";
 *
 * assert(forcesPush({ command: "git push origin +main" }));
 * assert(!forcesPush({ command: "git push --force-with-lease" }));
 * ```
 */
export function forcesPush(tool: ToolCall): string | undefined {
  return reasonFor(tool, "push", () => {
    const [forced] = ["push", "send-pack"].flatMap((subcommand) =>
      commandsRun(tool, "git", subcommand).filter((match) => isForced(match, subcommand))
    );
    return forced &&
      `${shown(forced.fields)} can overwrite other people's commits. ` +
        "Use --force-with-lease, with no other way of forcing, or ask the user to push.";
  });
}
