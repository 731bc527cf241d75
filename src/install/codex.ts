// Reads whether Codex would run a hook. It keeps its approvals in config.toml, as hashes of the hooks.

import { builtin } from "../system/runtime/builtins.ts";
import { attempt } from "../util/errors.ts";
import { type Guard, repositoryTop } from "./guard.ts";
import { valueOf } from "./json_text.ts";
import type { Obstacle } from "./obstacle.ts";
import { fileFor, userFolder } from "./places.ts";
import { entriesIn, type Entry, readText } from "./settings.ts";

const APPROVE = 'start codex in this folder, and trust the hook when it says "Hooks need review"';
const KEY = /"(?:[^"\\]|\\.)*"|'[^']*'|[\w-]+/g;

/** Looks up a plain value in TOML text by its keys. It does not look into `{ … }`. */
function tomlReader(text: string): (...keys: string[]) => string | undefined {
  const wordsIn = (part: string): string[] =>
    (part.match(KEY) ?? []).map((word) =>
      word[0] === "'" ? word.slice(1, -1) : word[0] === '"' ? attempt(() => JSON.parse(word)) : word
    );
  const values = new Map<string, string | undefined>();
  let table: string[] = [];
  for (const line of text.split("\n").map((line) => line.trim())) {
    const [, keys, value = ""] = /^((?:"[^"]*"|'[^']*'|[\w. -])+)=(.*)/.exec(line) ?? [];
    if (line.startsWith("[")) table = wordsIn(line.replace(/\]\s*#.*/, ""));
    else if (keys) values.set([...table, ...wordsIn(keys)].join("\0"), wordsIn(value)[0]);
  }
  return (...keys) => values.get(keys.join("\0"));
}

/** Codex's key for an entry, and the hashes that an approval of it may have. Seen in 0.177. */
function identityOf(file: string, { event, node, item }: Entry): [key: string, hashes: string[]] {
  const event_name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
  const { command, commandWindows, statusMessage, timeout } = valueOf(node);
  const hashes = [command, commandWindows].map((command) => {
    // The keys are in the order of the alphabet.
    const hook = {
      async: false,
      command,
      statusMessage,
      timeout: timeout ?? (event === "SessionEnd" ? 1 : 600),
      type: "command",
    };
    const json = JSON.stringify({ event_name, hooks: [hook], matcher: valueOf(item).matcher });
    return `sha256:${builtin("crypto").createHash("sha256").update(json).digest("hex")}`;
  });
  const [group, index] = [item, node].map((each) => each.parent?.children?.indexOf(each));
  return [`${file}:${event_name}:${group}:${index}`, hashes];
}

/** What keeps Codex from running this guard in the project `here`. */
export function codexObstacles(guard: Guard, here: string | undefined): Obstacle[] {
  const { join } = builtin("path");
  const config = join(userFolder("codex"), "config.toml");
  const textOf = (file: string): string => attempt(() => readText(file)) ?? "";
  const configText = textOf(config);
  const read = tomlReader(configText);
  const found = new Map<string, Obstacle>();
  /** `key` is what the answer is kept under. If the file has it in a form that we do not read, we cannot tell. */
  function add(problem: string, cure: string, key?: string): void {
    const isDoubt = key &&
      configText.split("\n").some((line) => /=\s*\{/.test(line) && line.includes(key));
    found.set(
      problem,
      isDoubt ? { problem: `we cannot read ${config}`, cure, isDoubt: true } : { problem, cure },
    );
  }

  for (const file of [...here ? [join(here, ".codex/config.toml")] : [], config]) {
    const own = file === config ? read : tomlReader(textOf(file));
    const value = own("features", "hooks") ?? own("features", "codex_hooks");
    if (value === "false") {
      add("its hooks are switched off", `take hooks out of [features] in ${file}`);
    }
    if (value) break;
  }
  const { project } = guard;
  const top = project && repositoryTop(project);
  const level = (folder = ""): string | undefined => read("projects", folder, "trust_level");
  if (project && (level(project) ?? level(top)) !== "trusted") {
    add(
      "it does not trust this project",
      "start codex in this folder, and trust the folder",
      project,
    );
  }
  const file = fileFor("codex", project, "");
  const entries = (attempt(() => entriesIn(textOf(file))) ?? []).filter((it) =>
    it.guard === guard.path
  );
  if (entries.length === 0) add("nobody has approved the hook", APPROVE);
  for (const [key, hashes] of entries.map((entry) => identityOf(file, entry))) {
    const approved = read("hooks", "state", key, "trusted_hash");
    if (read("hooks", "state", key, "enabled") === "false") {
      add("this hook is switched off", "start codex, and switch it on under /hooks");
    } else if (!approved) add("nobody has approved the hook", APPROVE, key);
    else if (!hashes.includes(approved)) {
      add("its approval is for another version of the hook", APPROVE);
    }
  }
  return [...found.values()];
}
