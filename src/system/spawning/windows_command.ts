// On Windows, npm installs `vite` as `vite.cmd`, which only cmd.exe can start.

import { builtin } from "../runtime/builtins.ts";

/**
 * Quotes one argument so that both cmd.exe and a program that gets it through the batch file's `%*`
 * read it rightly.
 */
function quoteForBatch(word: string): string {
  if (/[\r\n]/.test(word)) throw new Error("a batch file cannot take a line break");
  // A plain word gets no quotes, so that a test such as `if "%1"=="dev"` still works.
  if (/^[\w\\/:.@+-]+$/.test(word)) return word;
  const escaped = word
    // Backslashes are special only before a quote.
    .replace(/(\\*)("|$)/g, (_, run, quote) => run + run + quote + quote)
    // Quotes do not stop cmd.exe from expanding %NAME%. Putting an empty expansion after each %
    // does.
    .replaceAll("%", "%%cd:~,%");
  return `"${escaped}"`;
}

/** The words to start, and whether they are already quoted. Throws if there is no such program. */
export function windowsCommand(
  command: readonly string[],
  { cwd, env }: { cwd: string; env: Record<string, string | undefined> },
  exists: (path: string) => boolean = builtin("fs").existsSync,
): { argv: readonly string[]; isVerbatim: boolean } {
  const [program = "", ...args] = command;
  const valueOf = (name: string): string | undefined =>
    Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1];
  const onPath = valueOf("PATH")?.match(/(?:"[^"]*"|[^;])+/g)?.map((entry) =>
    entry.replaceAll('"', "")
  );
  const here = valueOf("NODEFAULTCURRENTDIRECTORYINEXEPATH") === undefined ? ["."] : [];
  const folders = /[\\/:]/.test(program) ? ["."] : [...here, ...onPath ?? []];
  const endings = /\.(exe|com|cmd|bat)$/i.test(program) ? [""] : [".com", ".exe", ".bat", ".cmd"];
  const file = folders
    .flatMap((folder) =>
      endings.map((ending) => builtin("path").win32.resolve(cwd, folder, program + ending))
    )
    .find((path) => exists(path));
  if (!file) throw Object.assign(new Error("no such program"), { code: "ENOENT" });
  if (!/\.(cmd|bat)$/i.test(file)) return { argv: [file, ...args], isVerbatim: false };
  const line = [file, ...args].map(quoteForBatch).join(" ");
  return {
    argv: [valueOf("COMSPEC") ?? "cmd.exe", "/d", "/e:on", "/v:off", "/s", "/c", `"${line}"`],
    isVerbatim: true,
  };
}
