// Gemini CLI 0.72 waits for ever for an answer when it runs headless. Its payload does not show that
// mode, so we look at its process.

import { usesTerminal } from "../../../system/processes/open_files.ts";
import type { ReadVariable } from "../../../system/runtime/globals.ts";
import type { Tree } from "../../../system/processes/walk.ts";

const ITS_SCRIPT = /[\\/]gemini-cli[\\/]|(^|[\\/])gemini(\.\w+)?$/;

/** The word after any other flag is taken for a query, which only costs a question. */
// deno-fmt-ignore
const FLAGS_WITH_VALUE = [
  "-m", "--model", "--approval-mode", "-r", "--resume", "-e", "--extensions", "--policy",
  "--include-directories", "--allowed-tools", "--allowed-mcp-server-names",
];

/** Whether Gemini CLI is above us, and is showing its screen to someone. */
export function seesPerson({ processes }: Tree, read: ReadVariable): boolean {
  if (read("CI") === "true" || read("GITHUB_ACTIONS") === "true") return false;
  for (const { pid, argv } of processes) {
    const at = argv.includes("-c") ? -1 : argv.findIndex((word) => ITS_SCRIPT.test(word));
    if (at < 0 || pid === null) continue;
    const args = argv.slice(at + 1);
    const has = (...flags: string[]): boolean =>
      args.some((arg) => flags.includes(arg.split("=")[0] ?? ""));
    // An editor drives it through pipes, and shows the question itself.
    if (has("--acp", "--experimental-acp")) return true;
    const hasQuery = args.some((arg, index) =>
      /^(-[a-z]*p|--prompt(=|$))/.test(arg) ||
      (!arg.startsWith("-") && !FLAGS_WITH_VALUE.includes(args[index - 1] ?? ""))
    );
    return (!hasQuery || has("-i", "--prompt-interactive")) && usesTerminal(pid);
  }
  return false;
}
