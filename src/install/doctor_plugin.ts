// `hooks doctor FOLDER`, for a plugin that `pluginFiles` wrote.

import { type HookHandlers, type HostId, pluginFiles } from "../hooks/mod.ts";
import { builtin } from "../system/runtime/builtins.ts";
import { attempt } from "../util/errors.ts";
import { type Checkup, unregistered, withTrial } from "./doctor.ts";
import { has } from "./guard.ts";
import { readText } from "./settings.ts";
import { tryLine } from "./trial.ts";

const HOOKS = "hooks/hooks.json";
/** Each host that stands for a part of the plugin, that part's folder, and the variable that holds its path. */
const PARTS: [HostId, string, string][] = [
  ["claude-code", "", "CLAUDE_PLUGIN_ROOT"],
  ["gemini-cli", "gemini/", "extensionPath"],
];
const REBUILD = "write the plugin's files again, and bundle its script into it";

function commandsIn(text: string): string[] {
  const groups = attempt(() => Object.values(JSON.parse(text).hooks).flat()) ?? [];
  return groups.flatMap((group) => (group as { hooks?: { command?: unknown }[] })?.hooks ?? [])
    .map((hook) => `${hook?.command}`);
}

/** Checks a plugin as a host would run it: from a copy, which has only what is in its folder. */
export async function checkPlugin(folder: string): Promise<Checkup[]> {
  const [fs, { join }] = [builtin("fs"), builtin("path")];
  const parts = PARTS.filter(([, part]) => has(folder, part + HOOKS));
  if (parts.length === 0) throw new Error(`${folder} is no plugin, since it has no ${HOOKS}`);
  const temporary = fs.mkdtempSync(join(builtin("os").tmpdir(), "is-ai-agent-"));
  const checkups: Checkup[] = [];
  try {
    for (const [host, part, variable] of parts) {
      const file = join(folder, part, HOOKS);
      const text = readText(file) ?? "";
      const commands = commandsIn(text);
      const start = `node "\${${variable}}/`;
      const script = commands.find((line) => line.startsWith(start))?.slice(start.length).match(
        /^[^"$`\\%]+(?=")/,
      )?.[0];
      const checkup: Checkup = {
        host,
        guard: join(folder, part, script ?? ""),
        file,
        milliseconds: null,
        denied: false,
        faults: [],
      };
      if (!script) {
        checkup.faults.push({
          problem: "it has no hook that pluginFiles wrote",
          cure: REBUILD,
          isDoubt: true,
        });
        checkups.push(checkup);
        continue;
      }
      const copy = join(temporary, host);
      fs.cpSync(fs.realpathSync(join(folder, part)), copy, { recursive: true, dereference: true });
      // A script that was bundled with an earlier release keeps its state in these folders.
      const state = {
        CLAUDE_PLUGIN_DATA: temporary,
        CLAUDE_CONFIG_DIR: temporary,
        GEMINI_CLI_HOME: temporary,
      };
      const trial = await tryLine(`node "${script}"`, host, copy, { ...state, [variable]: copy });
      const { handlers = [], onError } = trial.report ?? {};
      const events = handlers as (keyof HookHandlers)[];
      const wanted = attempt(() =>
        pluginFiles({ name: "a", version: "1.0.0", script, events, onError })
      );
      const missing = unregistered(host, handlers, text);
      if (missing.length > 0) {
        checkup.faults.push({
          problem: `the handler ${missing.join(", ")} is not registered`,
          cure: "add that to events, and " + REBUILD,
        });
      } else if (
        commandsIn(wanted?.[part + HOOKS] ?? "").some((line) => !commands.includes(line))
      ) {
        checkup.faults.push({
          problem: "its lines are not those that the script needs",
          cure: REBUILD,
        });
      }
      checkups.push(withTrial(checkup, trial, REBUILD));
    }
  } finally {
    fs.rmSync(temporary, { recursive: true, force: true });
  }
  return checkups;
}
