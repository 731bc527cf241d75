import { displayValue } from "../../util/text.ts";
import type { ToolCall } from "../call.ts";
import type { Match } from "../match.ts";
import { hasWord, operandsOf, valuesOf } from "../programs/options.ts";
import { searchIn } from "../programs/reads.ts";
import { nameOf, searches } from "../programs/table.ts";
import type { Field } from "../shell/field.ts";
import { commandsRun, elsewhereOf, reasonFor, shown } from "./rule.ts";

/** A person has many processes of each of these programs, and the agent itself may be one of them. */
// deno-fmt-ignore
const SHARED_PROGRAMS = new Set([
  "node", "nodejs", "deno", "bun", "npm", "npx", "pnpm", "yarn", "python", "pythonw", "java", "javaw", "ruby",
  "php", "perl", "dotnet", "electron",
  "sh", "bash", "zsh", "fish", "pwsh", "powershell", "cmd", "conhost", "tmux", "terminal", "iterm", "explorer",
  "windowsterminal", "ssh",
  "chrome", "google chrome", "google-chrome", "chromium", "chromium-browser", "firefox", "safari", "msedge",
  "microsoft edge", "brave", "brave browser",
  "code", "visual studio code", "cursor", "windsurf", "zed", "vim", "nvim", "emacs", "idea", "xcode", "devenv",
  "claude", "codex",
]);
/** The programs that find processes by name or pattern. The first four kill what they find, and the others list it. */
const KILLERS = ["pkill", "killall", "taskkill", "stop-process"];
const LISTERS = ["pgrep", "pidof", "get-process", "ps"];

/** The first shared program that one of these patterns stands for as a whole. `*` stands for all processes. */
function sharedIn(patterns: readonly Field[]): string | undefined {
  return patterns.flatMap(({ text }) => text.toLowerCase().split(/\\?\|/))
    .map((pattern) => pattern.replace(/^imagename eq |\.\*|[*^$()[\]]|\\?\.exe\b/g, ""))
    .map((name) => name.replace(/(?<=[a-z])[\d.]+$/, "") || "*")
    .find((name) => name === "*" || SHARED_PROGRAMS.has(name));
}

/** The shared program whose every process this command picks, if there is one. */
function pickedBy({ fields, run }: Match): string | undefined {
  const name = nameOf(fields[0]);
  // A parent, a session, a pid, a title or "the newest" narrows the choice.
  if (
    hasWord(fields, /^(-[Pgsno0F]|--(parent|newest|oldest)|-id|\/+pid|windowtitle .*)$/i) &&
    !hasWord(fields, /^-f$/)
  ) {
    return undefined;
  }
  if (name === "taskkill") return sharedIn(valuesOf(fields, /^[/-]+(im|fi)$/i));
  const users = valuesOf(fields, /^(-[uU]|--user)$/);
  const patterns = name === "ps" ? [] : operandsOf(fields).filter((it) => !users.includes(it));
  if (users.length > 0 && patterns.length === 0 && name !== "ps") return "*";
  let found = sharedIn(patterns.filter(({ isKnown }) => isKnown));
  // What a pipe searches for next is the choice, as in `ps aux | grep node | grep vite`.
  for (let [next] = run.to?.readers ?? []; next; [next] = next.to?.readers ?? []) {
    if (nameOf(next.fields[0]) === "where-object") return undefined;
    const isGrep = searches(next.fields[0]) && /grep$|^rg$/.test(nameOf(next.fields[0]));
    if (isGrep && !hasWord(next.fields, /^-\w*v/)) found = sharedIn(searchIn(next.fields).patterns);
  }
  return found;
}

/**
 * The reason to ask the person before a call that kills every process of a runtime, a shell, a browser or
 * an editor, or undefined. A pid or a specific pattern passes.
 *
 * @example
 * ```ts
 * import { killsByName } from "@sdairs/is-ai-agent/commands";
 * import { assert } from "@std/assert";
 *
 * assert(killsByName({ command: "pkill node" }));
 * assert(!killsByName({ command: "pkill -f 'vite --port 5173'" }));
 * ```
 */
export function killsByName(tool: ToolCall): string | undefined {
  return reasonFor(tool, "kill", () => {
    const runOf = (names: string[]): Match[] =>
      commandsRun(tool, (field) => names.includes(nameOf(field)))
        .filter((match) => elsewhereOf(match)?.place !== "container");
    const killers = runOf([...KILLERS, "kill"]);
    const isGivenPids = killers.some(({ run, fields }) =>
      run.from || fields.some((it) => !it.isKnown)
    );
    // A list that the model is only shown is not what is killed.
    const listers = isGivenPids ? runOf(LISTERS).filter(({ run }) => isConsumed(run)) : [];
    for (const match of [...killers, ...listers]) {
      const isKill = match.command.program === "kill";
      const name = isKill ? hasWord(match.fields.slice(2), /^-1$/) && "*" : pickedBy(match);
      if (!name) continue;
      const which = name === "*" ? "every process" : `every process of ${displayValue(name)}`;
      return `${shown(match.fields)} would have ${which} killed, the user's own too. ` +
        "A pid, or a pattern that only your process matches, needs no approval.";
    }
    return undefined;
  });
}

/** Whether a command's output ends in a variable, a substitution or a command that kills. */
function isConsumed({ to }: Match["run"]): boolean {
  const [next] = to?.readers ?? [];
  const kills = next?.fields.some((field) => [...KILLERS, "kill"].includes(nameOf(field)));
  return !!to && (!next || !!kills || to.readers.length > 1 || isConsumed(next));
}
