// The files that make a hook's script a plugin, which the hosts' own commands install.

import { requireChoice } from "../../util/checks.ts";
import { displayValue } from "../../util/text.ts";
import type { HostId } from "../types.ts";
import { hookManifest, type ManifestOptions } from "./manifest.ts";

/** What {@linkcode pluginFiles} describes. */
export interface PluginOptions {
  /** Its name in each host: lowercase letters and digits, with single dashes between words. */
  name: string;
  /** Its version, such as `1.0.0`. */
  version: string;
  /**
   * The path of the script that Node runs, from the plugin's folder. Gemini CLI installs
   * only the folder `gemini`, so put the script at the same path there too.
   */
  script: string;
  /** The names of its handlers. */
  events: ManifestOptions["events"];
  /** What happens to a tool call when the script cannot start. The default is `deny`. */
  onError?: ManifestOptions["onError"];
  /** How long the host waits for it. For a guard the default is 60 s. */
  timeoutMs?: ManifestOptions["timeoutMs"];
}

function requireText(what: string, value: unknown, pattern: RegExp, form: string): void {
  if (typeof value === "string" && pattern.test(value)) return;
  throw new TypeError(`a plugin's ${what} must be ${form}, not "${displayValue(String(value))}"`);
}

/** The line that runs the script. `root` is the variable in which the host gives the installed plugin's folder. */
function commandFor(script: string, root: string): string {
  const path = script.replaceAll("\\", "/").replace(/^(\.\/)+/, "").replace(/["$`]/g, "\\$&");
  // Double quotes keep a space or an apostrophe in one word on Windows too.
  return /^(\/|[A-Za-z]:\/)/.test(path) ? `node "${path}"` : `node "\${${root}}/${path}"`;
}

/**
 * The files of a plugin for Claude Code, Codex and Copilot CLI, and under
 * `gemini/` those of an extension for Gemini CLI. It gives each file's text by
 * its path, and writes nothing.
 *
 * @example
 * ```ts
 * import { pluginFiles } from "@sdairs/is-ai-agent/hooks";
 * import { assert } from "@std/assert";
 *
 * const files = pluginFiles({ name: "guard", version: "1.0.0", script: "guard.mjs", events: ["beforeTool"] });
 * assert(files["hooks/hooks.json"]?.includes("PreToolUse"));
 * ```
 */
export function pluginFiles(options: PluginOptions): Record<string, string> {
  const { name, version, script, events, onError, timeoutMs } = options ?? {};
  for (const key of Object.keys(options ?? {})) {
    requireChoice("option", key, ["name", "version", "script", "events", "onError", "timeoutMs"]);
  }
  requireText(
    "name",
    name,
    /^(?=.{1,64}$)[a-z\d]+(-[a-z\d]+)*$/,
    "lowercase words with dashes, such as my-guard",
  );
  requireText("version", version, /^\d+\.\d+\.\d+([-+][\w.+-]+)?$/, "three numbers, such as 1.0.0");
  // A host copies the plugin's folder, so a path that leaves it would lead nowhere.
  requireText(
    "script",
    script,
    /^(?!(.*[/\\])?\.\.[/\\])[^\0\n\r]+$/,
    "a path inside the plugin's folder",
  );
  if (Array.isArray(events) && events.length === 0) {
    throw new TypeError("a plugin needs at least one event");
  }
  const description = `The hooks of ${name}`;
  function hooksOf(host: HostId, root: string): object {
    const command = commandFor(script, root);
    return { hooks: hookManifest({ host, command, name, events, onError, timeoutMs }) };
  }
  const files = {
    ".claude-plugin/plugin.json": { name, version, description },
    ".claude-plugin/marketplace.json": {
      name,
      owner: { name },
      plugins: [{ name, source: "./", description }],
    },
    "hooks/hooks.json": hooksOf("claude-code", "CLAUDE_PLUGIN_ROOT"),
    // Codex ignores Claude Code's switch for a hook that fails, so it needs lines of its own.
    ".codex-plugin/plugin.json": { name, version, description, hooks: "./hooks/codex.json" },
    "hooks/codex.json": hooksOf("codex", "CLAUDE_PLUGIN_ROOT"),
    "gemini/gemini-extension.json": { name, version, description },
    "gemini/hooks/hooks.json": hooksOf("gemini-cli", "extensionPath"),
  };
  return Object.fromEntries(
    Object.entries(files).map(([path, content]) => [path, `${JSON.stringify(content, null, 2)}\n`]),
  );
}
