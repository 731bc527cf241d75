// On Windows, npm installs `vite` as `vite.cmd`, which only cmd.exe can start.

import { builtin } from "./builtins.ts";

function escapeForCmd(text: string): string {
  return text.replace(/[^\w\\/:.\u0080-\uffff-]/g, "^$&");
}

function quoteArgument(argument: string): string {
  if (/[\r\n]/.test(argument)) throw new Error("a batch file cannot take a line break");
  // Backslashes are special only before a quote.
  const quoted = `"${
    argument.replace(/(\\*)("|$)/g, (_, run, quote) => run + run + (quote && '\\"'))
  }"`;
  // Twice: cmd.exe reads it here, and again where the batch file passes on %*.
  return escapeForCmd(escapeForCmd(quoted));
}

/** The words to start, and whether they are already quoted. */
export function windowsCommand(
  command: readonly string[],
  env: Record<string, string | undefined>,
  exists: (path: string) => boolean = builtin("fs").existsSync,
): { argv: readonly string[]; isVerbatim: boolean } {
  const [program = "", ...args] = command;
  const valueOf = (name: string): string | undefined =>
    Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1];
  const folders = /[\\/]/.test(program) ? [""] : valueOf("PATH")?.split(";").filter(Boolean) ?? [];
  const endings = /\.(exe|com|cmd|bat)$/i.test(program) ? [""] : [".com", ".exe", ".bat", ".cmd"];
  const file = folders
    .flatMap((folder) =>
      endings.map((ending) => builtin("path").win32.join(folder, program + ending))
    )
    .find((path) => exists(path));
  if (!file || !/\.(cmd|bat)$/i.test(file)) return { argv: command, isVerbatim: false };
  const line = [escapeForCmd(file), ...args.map(quoteArgument)].join(" ");
  return {
    argv: [valueOf("COMSPEC") ?? "cmd.exe", "/d", "/s", "/c", `"${line}"`],
    isVerbatim: true,
  };
}
