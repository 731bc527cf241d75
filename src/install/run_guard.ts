// What the registered line does: it loads the guard, and answers the host.

import { type HandlerContext, type HookHandlers, type HostId, runHook } from "../hooks/mod.ts";
import { builtin } from "../system/runtime/builtins.ts";
import { divertStdout } from "../system/runtime/divert_stdout.ts";
import { variableReader } from "../system/runtime/globals.ts";
import { foldersFrom } from "../system/runtime/paths.ts";
import { workingFolder } from "../system/runtime/self.ts";
import { fileOf, has, repositoryTop } from "./guard.ts";
import { filesOf, PLACES, registeredAs, textsOf } from "./places.ts";

/** Runs the guard at this path, as `install` wrote it for `host`. Rejects if the guard cannot be loaded. */
export async function runGuard(path: string, host: HostId, isUser: boolean): Promise<void> {
  const { variable } = PLACES[host];
  const start = (variable && variableReader()(variable)) || workingFolder();
  const folders = foldersFrom(start);
  const holders = folders.filter((folder) => has(folder, path));
  const top = repositoryTop(start);
  // Without a repository, a file of the same name in a subfolder is not the guard.
  const base = holders.find((folder) => folder === top) ??
    holders.find((folder) => has(folder, ".git") || filesOf(host, folder).length > 0) ?? holders[0];
  const file = isUser
    ? fileOf({ path, project: undefined })
    : builtin("path").resolve(base ?? ".", path);
  if (!builtin("fs").existsSync(file)) throw new Error("there is no such file");

  // What the guard prints as it loads must not spoil the answer.
  divertStdout();
  const { options, handlers } = await import(builtin("url").pathToFileURL(file).href);
  if (!options || typeof handlers !== "object" || !handlers) {
    throw new Error("it must export `options` and `handlers`");
  }

  /** Whether the host that is running this line will run the guard from its own settings too. */
  function isSecondRun({ host: { id } }: HandlerContext): boolean {
    const words = `hooks run \\"${path}\\"`;
    return !!PLACES[id].alsoReads?.includes(host) &&
      (isUser ? [undefined] : folders.slice(0, folders.indexOf(base ?? "") + 1))
        .flatMap((folder) => textsOf(registeredAs(id), folder))
        .some(({ text }) => text.includes(words));
  }
  const once = Object.entries(handlers).map(([name, handler]) => [
    name,
    typeof handler === "function"
      ? (context: HandlerContext) =>
        isSecondRun(context) ? undefined : handler.call(handlers, context)
      : handler,
  ]);
  await runHook(options, Object.fromEntries(once) as HookHandlers);
}
