// `hooks plugin`, which makes a guard a plugin's folder, and `hooks doctor FOLDER`, which checks one.

import { EVENTS, HOSTS, MARGIN_MS } from "../hooks/internal.ts";
import { type HookHandlers, type HostId, pluginFiles } from "../hooks/mod.ts";
import { builtin } from "../system/runtime/builtins.ts";
import { has } from "../system/runtime/project.ts";
import { workingFolder } from "../system/runtime/self.ts";
import { attempt } from "../util/errors.ts";
import type { TrialReport } from "../util/trial.ts";
import { bundleOf } from "./bundle/bundle.ts";
import { type Checkup, outcomeOf } from "./doctor.ts";
import { act, type Action } from "./actions.ts";
import { generatedChange } from "./settings.ts";
import { describeBundle, inTemporaryFolder, tryFile } from "./trial.ts";
import { type Change, readText } from "./write.ts";

const HOOKS = "hooks/hooks.json";
const MANIFEST = ".claude-plugin/plugin.json";
const SCRIPT = "hook.cjs";
/** Each host that stands for a part of the plugin, that part's folder, and the variable that holds its path. */
const PARTS: [HostId, string, string][] = [
  ["claude-code", "", "CLAUDE_PLUGIN_ROOT"],
  ["gemini-cli", "gemini/", "extensionPath"],
];
const REBUILD = "make the plugin's folder again, as you did with `hooks plugin` or pluginFiles";

function filesFor(
  report: TrialReport,
  name: string,
  version: string,
  script: string,
): Record<string, string> {
  const { handlers, onError, timeoutMs } = report;
  const events = handlers as (keyof HookHandlers)[];
  return pluginFiles({
    name,
    version,
    script,
    events,
    onError,
    timeoutMs: timeoutMs && timeoutMs + MARGIN_MS,
  });
}

/** Writes the plugin of the guard in a file. With no version given, a plugin that has changed gets the next version. */
export async function writePlugin(
  file: string,
  folder: string,
  given: string | undefined,
  isDryRun: boolean,
): Promise<Action[]> {
  const { dirname, join } = builtin("path");
  const bundle = await bundleOf(file, dirname(file), { isShared: true });
  const report = await describeBundle(bundle, file, dirname(file));
  const changesAt = (version: string): Change[] =>
    Object.entries({
      ...filesFor(report, report.plugin, version, SCRIPT),
      ...Object.fromEntries(PARTS.map(([, part]) => [part + SCRIPT, bundle])),
    }).map(([path, text]) =>
      generatedChange(join(folder, path), readText(join(folder, path)), text)
    );
  if (!has(folder, SCRIPT) && changesAt("1.0.0").some(({ before }) => before !== undefined)) {
    throw new Error(
      `${folder} holds a plugin that this command did not make. Give an empty folder`,
    );
  }
  const old: string | undefined = attempt(() =>
    JSON.parse(readText(join(folder, MANIFEST)) ?? "").version
  );
  // A host goes on using its own copy until the version rises.
  const isChanged = old && changesAt(old).some(({ before, after }) => before !== after);
  const next = isChanged
    ? old.replace(/^(\d+\.\d+\.)(\d+).*/, (_, start, last) => start + (Number(last) + 1))
    : old;
  return changesAt(given ?? next ?? "1.0.0").flatMap((change) =>
    act(null, change, undefined, isDryRun)
  );
}

function commandsIn(text: string): string[] {
  const groups = attempt(() => Object.values(JSON.parse(text).hooks).flat()) ?? [];
  return groups.flatMap((group) => (group as { hooks?: { command?: unknown }[] })?.hooks ?? [])
    .map((hook) => `${hook?.command}`);
}

async function checkPart(
  folder: string,
  [host, part, variable]: typeof PARTS[number],
  copy: string,
): Promise<Checkup> {
  const fs = builtin("fs");
  const { join } = builtin("path");
  const file = join(folder, part, HOOKS);
  const text = readText(file) ?? "";
  const commands = commandsIn(text);
  const script = commands.join("\n").split(`node "\${${variable}}/`)[1]?.match(/^[^"$`\\%]+(?=")/)
    ?.[0];
  const about = { host, guard: join(folder, part, script ?? ""), file };
  if (!script) {
    const faults = [
      { problem: "it has no hook that pluginFiles wrote", fix: REBUILD, isDoubt: true } as const,
    ];
    return { ...about, milliseconds: null, denied: false, faults };
  }
  fs.cpSync(fs.realpathSync(join(folder, part)), copy, { recursive: true, dereference: true });
  // A script that was bundled with an earlier release keeps its state in these folders.
  const state = { CLAUDE_PLUGIN_DATA: copy, CLAUDE_CONFIG_DIR: copy, GEMINI_CLI_HOME: copy };
  const call = { cwd: workingFolder(), variables: { ...state, [variable]: copy } };
  const trial = await tryFile(join(copy, script), "node", call, host);
  const { report } = trial;
  const outcome = outcomeOf(trial, REBUILD);
  const registered = attempt(() => Object.keys(JSON.parse(text).hooks)) ?? [];
  const missing =
    report?.handlers.filter((name) =>
      HOSTS[host].events[EVENTS[name as keyof HookHandlers]]?.some((event) =>
        !registered.includes(event)
      )
    ) ?? [];
  const wanted = report && attempt(() => filesFor(report, "a", "1.0.0", script)[part + HOOKS]);
  const problem = missing.length > 0
    ? `the handler ${missing.join(", ")} is not registered`
    : commandsIn(wanted ?? "").some((line) => !commands.includes(line)) &&
      "its lines are not those that the script needs";
  if (problem) outcome.faults.push({ problem, fix: REBUILD });
  return { ...about, ...outcome };
}

/** Checks a plugin as a host would run it: from a copy, which has only what is in its folder. */
export async function checkPlugin(folder: string): Promise<Checkup[]> {
  const parts = PARTS.filter(([, part]) => has(folder, part + HOOKS));
  if (parts.length === 0) throw new Error(`${folder} is no plugin, since it has no ${HOOKS}`);
  const checkups: Checkup[] = [];
  for (const part of parts) {
    checkups.push(await inTemporaryFolder((copy) => checkPart(folder, part, copy)));
  }
  return checkups;
}
