// The start of every guard's bundle. It loads the bundled guard, and answers the host.

import { builtin } from "../../system/runtime/builtins.ts";
import { onExit } from "../../system/runtime/crashes.ts";
import { divertStdout } from "../../system/runtime/divert_stdout.ts";
import { hooksCommandLine } from "../../system/runtime/runtimes.ts";
import { exit, setExitStatus } from "../../system/runtime/self.ts";
import { warn } from "../../system/runtime/stdio.ts";
import { attempt, messageOf } from "../../util/errors.ts";
import { displayValue, escapeControls } from "../../util/text.ts";
import { checkArguments } from "../decide/options.ts";
import type { Installed, PayloadReading } from "../read/reading.ts";
import { runAs } from "../run_hook.ts";
import { checkStateOptions } from "../state/state.ts";
import type { HandlersOptions, HookHandlers, HostId } from "../types.ts";
import { type BundleFacts, editedFile, textIn } from "./facts.ts";

interface GuardModule {
  options: HandlersOptions;
  handlers: HookHandlers;
}

/** What a bundle knows about itself. */
export interface Bundle {
  file: string;
  /** The top of its project, or the home folder. */
  top: string;
  /** A plugin's bundle has none, since its source is elsewhere. */
  facts: BundleFacts | undefined;
  loadGuard(): Promise<GuardModule>;
}

/** What the line that started a bundle says. */
export interface BundleCall {
  host: HostId | undefined;
  /** Whose bundle the line was looking for. Undefined if it names the file by a fixed path. */
  scope: "project" | "user" | undefined;
  /** The registered line is for tool calls, so a bundle that cannot load must block the call. */
  isGuard: boolean;
}

async function loadChecked(bundle: Bundle, { scope }: BundleCall): Promise<GuardModule> {
  const { file, top, facts } = bundle;
  // A project's line looks upwards, and so reaches the home folder if the project's own bundle is missing.
  if (scope === "project" && facts?.isUsers) {
    throw new Error(`this project's ${builtin("path").basename(file)} is missing`);
  }
  if (facts && !facts.isUsers) globalThis.process.chdir(top);
  const { options, handlers } = await bundle.loadGuard();
  if (!options || !handlers) throw new Error("it must export `options` and `handlers`");
  checkStateOptions(options);
  checkArguments(options, handlers);
  return { options, handlers };
}

/** Whether these settings run the bundle on this event, for every tool. */
function covers(settings: string, { event }: PayloadReading, bundleName: string): boolean {
  const items = attempt(() => [JSON.parse(settings).hooks[event.hookEventName]].flat()) ?? [];
  return items.some((item) => !item?.matcher && JSON.stringify(item)?.includes(`/${bundleName}`));
}

function noticeOfEdit(facts: BundleFacts, top: string): string | undefined {
  const edited = editedFile(facts, top);
  const install = hooksCommandLine(facts.isUsers ? "install --user" : "install");
  return edited && `${displayValue(edited)} has changed since the guard was installed, and the ` +
      `installed version is still in use. To apply the change, the user must run ${install}`;
}

function installedAs(host: HostId, bundle: Bundle, facts: BundleFacts, plugin: string): Installed {
  const readers = facts.readers.filter(({ reads }) => reads.includes(host));
  function isSecondRun(reading: PayloadReading): boolean {
    const reader = readers.find((each) => each.host === reading.provenHost);
    // VS Code's own entry is the one that was registered for Copilot CLI.
    const isOwnEntry = facts.readers.some((it) => it.host === host && it.file === reader?.file);
    const settings = reader && !isOwnEntry &&
      textIn(bundle.top, reader.file.replace("NAME", plugin));
    return !!settings && covers(settings, reading, builtin("path").basename(bundle.file));
  }
  return {
    hosts: [host, ...readers.map((reader) => reader.host)],
    top: facts.isUsers ? undefined : bundle.top,
    notice: noticeOfEdit(facts, bundle.top),
    isSecondRun,
  };
}

/** Answers the host that started this bundle. */
export async function runBundle(bundle: Bundle, call: BundleCall): Promise<void> {
  // What the guard prints as it loads must not spoil the answer.
  divertStdout();
  let problem: string | undefined = "it ended the process";
  onExit(() => {
    if (!problem) return;
    warn(escapeControls(`is-ai-agent: cannot load the guard: ${problem}`));
    // On other events, status 2 would block a prompt or keep a turn from ending.
    setExitStatus(call.isGuard ? 2 : 1);
  });
  const { options, handlers } = await loadChecked(bundle, call).catch((error) => {
    problem = messageOf(error);
    return exit(1);
  });
  problem = undefined;
  const { facts } = bundle;
  const installed = facts && call.host && installedAs(call.host, bundle, facts, options.plugin);
  await runAs(installed, options, handlers);
}
