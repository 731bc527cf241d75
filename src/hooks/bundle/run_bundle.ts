// The start of every guard's bundle. It chooses between the bundled guard and an edited source, and
// answers the host.

import { builtin } from "../../system/runtime/builtins.ts";
import { onExit } from "../../system/runtime/crashes.ts";
import { divertStdout } from "../../system/runtime/divert_stdout.ts";
import { exit, ownArguments, setExitStatus } from "../../system/runtime/self.ts";
import { warn } from "../../system/runtime/stdio.ts";
import { attempt, messageOf } from "../../util/errors.ts";
import { displayValue, escapeControls } from "../../util/text.ts";
import { checkArguments } from "../decide/options.ts";
import type { PayloadReading } from "../read/reading.ts";
import { runAs } from "../run_hook.ts";
import { checkStateOptions } from "../state/state.ts";
import type { HandlersOptions, HookHandlers, HostId } from "../types.ts";
import { type BundleFacts, editedFile, textIn } from "./facts.ts";

const LOADING_MS = 10_000;

interface GuardModule {
  options: HandlersOptions;
  handlers: HookHandlers;
}

function checked({ options, handlers }: GuardModule): GuardModule {
  if (!options || !handlers) throw new Error("it must export `options` and `handlers`");
  checkStateOptions(options);
  checkArguments(options, handlers);
  return { options, handlers };
}

function importInTime(file: string): Promise<GuardModule> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("it never finished loading")), LOADING_MS);
    import(builtin("url").pathToFileURL(file).href).then(resolve, reject).finally(() =>
      clearTimeout(timer)
    );
  });
}

/** The source where it has been edited and can be loaded, and else the bundled guard. */
async function chooseGuard(
  facts: BundleFacts | undefined,
  top: string,
  loadBundled: () => Promise<GuardModule>,
): Promise<GuardModule & { notice?: string }> {
  const edited = facts && editedFile(facts, top);
  if (!edited) return checked(await loadBundled());
  const { source, isUsers } = facts;
  const news = `${displayValue(edited)} has changed since the guard was installed`;
  const advice = `Run npx is-ai-agent hooks install on ${displayValue(source)} again${
    isUsers ? ", with --user" : ""
  }.`;
  try {
    const guard = checked(await importInTime(builtin("path").resolve(top, source)));
    return {
      ...guard,
      notice: `${news}. The change works here, but not in a fresh clone. ${advice}`,
    };
  } catch (error) {
    const cause = displayValue(messageOf(error).split("\n")[0] ?? "");
    const notice =
      `${news}, and cannot be loaded (${cause}). The installed version is in use. ${advice}`;
    return { ...checked(await loadBundled()), notice };
  }
}

/** Whether these settings run the bundle on this event, for every tool. */
function covers(settings: string, { event }: PayloadReading, bundleName: string): boolean {
  const items = attempt(() => [JSON.parse(settings).hooks[event.hookEventName]].flat()) ?? [];
  return items.some((item) => !item?.matcher && JSON.stringify(item)?.includes(`/${bundleName} `));
}

/** Answers the host that started this bundle. A plugin's bundle has no `facts`, since its source is elsewhere. */
export async function runBundle(
  bundle: string,
  top: string,
  facts: BundleFacts | undefined,
  loadBundled: () => Promise<GuardModule>,
): Promise<void> {
  // What the guard prints as it loads must not spoil the answer.
  divertStdout();
  let problem: string | undefined = "it ended the process";
  onExit(() => {
    if (!problem) return;
    warn(escapeControls(`is-ai-agent: cannot load the guard: ${problem}`));
    // Status 2 would block a prompt, or keep a turn from ending. A guard's line makes this one a denial.
    setExitStatus(1);
  });
  const { options, handlers, notice } = await chooseGuard(facts, top, loadBundled).catch(
    (error) => {
      problem = messageOf(error);
      return exit(1);
    },
  );
  problem = undefined;
  const host = ownArguments()[0] as HostId;
  const readers = facts?.readers.filter(({ reads }) => reads.includes(host)) ?? [];
  function isSecondRun(reading: PayloadReading): boolean {
    const reader = readers.find((each) => each.host === reading.provenHost);
    // VS Code's own entry is the one that was registered for Copilot CLI.
    const isOwnEntry = facts?.readers.some((each) =>
      each.host === host && each.file === reader?.file
    );
    const settings = reader && !isOwnEntry &&
      textIn(top, reader.file.replace("NAME", options.plugin));
    return !!settings && covers(settings, reading, builtin("path").basename(bundle));
  }
  const hosts = [host, ...readers.map((reader) => reader.host)];
  const installed = facts && host &&
    { hosts, top: facts.isUsers ? undefined : top, notice, isSecondRun };
  await runAs(installed || undefined, options, handlers);
}
