// Finds the settings that make a host skip a hook, which most hosts do in silence.

import type { HostId } from "../hooks/mod.ts";
import { builtin } from "../system/runtime/builtins.ts";
import { foldersFrom } from "../system/runtime/paths.ts";
import { attempt } from "../util/errors.ts";
import { codexObstacles } from "./codex.ts";
import { type Guard, lineFor } from "./guard.ts";
import { isLenient, treeOf, valueOf } from "./json_text.ts";
import type { Obstacle } from "./obstacle.ts";
import { fileFor, PLACES, TRUST, userFolder } from "./places.ts";
import { readText } from "./settings.ts";

const MANAGED_BY_CLAUDE = [
  "/etc/claude-code",
  "/Library/Application Support/ClaudeCode",
  "C:/Program Files/ClaudeCode",
]
  .map((folder) => `${folder}/managed-settings.json`);

/** By host, the settings that switch its hooks off, each with the value that does so. */
const SWITCHES: Partial<Record<HostId, Record<string, boolean>>> = {
  "claude-code": { disableAllHooks: true, allowManagedHooksOnly: true },
  codebuddy: { disableAllHooks: true },
  droid: { hooksDisabled: true },
  "gemini-cli": { "hooksConfig.enabled": false },
  "github-copilot": { disableAllHooks: true },
  qoder: { disableAllHooks: true },
  "qwen-code": { disableAllHooks: true },
};

/** The value at these dotted keys in a JSON file, or with no keys all of it. */
// deno-lint-ignore no-explicit-any
function setting(file: string, keys = ""): any {
  const value = attempt(() => valueOf(treeOf(readText(file) ?? "")));
  return keys.split(".").filter(Boolean).reduce((inner, key) => inner?.[key], value);
}

/** The files that may hold a host's switches, with those that overrule others first. */
function settingsFiles(host: HostId, project: string | undefined): string[] {
  const { dirname, join } = builtin("path");
  const own = project &&
    (host === "github-copilot"
      ? join(project, ".github/copilot")
      : dirname(fileFor(host, project, "")));
  return [
    ...host === "claude-code" ? MANAGED_BY_CLAUDE : [],
    ...own ? [join(own, "settings.local.json"), join(own, "settings.json")] : [],
    ...["settings.json", "config.json"].map((name) => join(userFolder(host), name)),
  ];
}

/** Whether a host trusts a project. Undefined for a host that we cannot ask, or that loads any project's hooks. */
function trusts(host: HostId, project: string): boolean | undefined {
  const { dirname, join } = builtin("path");
  const own = (file: string, keys?: string): ReturnType<typeof setting> =>
    setting(join(userFolder(host), file), keys);
  const folders = foldersFrom(project);
  if (host === "pi") {
    const decisions = own("trust.json");
    return folders.map((folder) => decisions?.[folder]).find((it) => typeof it === "boolean") ??
      own("settings.json", "defaultProjectTrust") === "always";
  }
  if (host === "github-copilot") {
    return [own("config.json", "trustedFolders"), own("config.json", "trusted_folders")].flat()
      .some((folder) => folders.includes(folder));
  }
  if (host !== "gemini-cli" && host !== "qwen-code") return undefined;
  // Only Gemini CLI asks for trust by default.
  if (!(own("settings.json", "security.folderTrust.enabled") ?? host === "gemini-cli")) return true;
  const rules = new Map(
    Object.entries(own("trustedFolders.json") ?? {})
      .map((
        [path, rule],
      ) => [rule === "TRUST_PARENT" ? dirname(path) : path, rule !== "DO_NOT_TRUST"]),
  );
  return folders.map((folder) => rules.get(folder)).find((rule) => rule !== undefined) ?? false;
}

/** What keeps this host from running the guard. `here` is the project in which a user's guard is checked. */
export function obstaclesTo(guard: Guard, host: HostId, here = guard.project): Obstacle[] {
  const file = fileFor(host, guard.project, "");
  const files = settingsFiles(host, here);
  const found: Obstacle[] = host === "codex" ? codexObstacles(guard, here) : [];
  for (const [keys, off] of Object.entries(SWITCHES[host] ?? {})) {
    const decisive = files.find((each) => setting(each, keys) !== undefined);
    if (decisive && setting(decisive, keys) === off) {
      found.push({
        problem: "its hooks are switched off",
        cure: `remove ${keys} from ${decisive}`,
      });
    }
  }
  const listing = host === "gemini-cli" &&
    files.find((each) => `${setting(each, "hooksConfig.disabled")}`.includes(lineFor(guard, host)));
  if (listing) {
    found.push({
      problem: "this hook is switched off",
      cure: `take it out of hooksConfig.disabled in ${listing}`,
    });
  }
  if (
    (host === "codex" || host === "claude-code") && isLenient(attempt(() => readText(file)) ?? "{}")
  ) {
    found.push({
      problem: "it ignores a file that has comments or trailing commas",
      cure: `remove those from ${file}`,
    });
  }
  const isTrusted = guard.project ? trusts(host, guard.project) : true;
  const cure = PLACES[host].step ?? TRUST;
  if (isTrusted === false) found.push({ problem: "it does not trust this project", cure });
  else if (!isTrusted && PLACES[host].step) {
    found.push({ problem: "we cannot see whether it trusts this project", cure, isDoubt: true });
  }
  return found;
}
