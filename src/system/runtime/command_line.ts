// Builds the command lines that we suggest to an agent or a person, such as the one that stops a
// server.

import { attempt } from "../../util/errors.ts";
import { DEFAULT_NAME } from "../../util/server_name.ts";
import { isBelow } from "./paths.ts";
import { realPath } from "./platform.ts";
import { isWindows, variableReader } from "./globals.ts";

/** How each package manager runs a command that is installed in the project. */
const RUNNERS = new Map([
  ["pnpm", "pnpm exec "],
  ["yarn", "yarn run "],
  ["bun", "bunx "],
  ["deno", "deno run -A npm:"],
]);

/** The line that runs one of our commands on this server, from where the caller stood. */
export function commandLine(command: string, server: { project: string; name: string }): string {
  const { project, name } = server;
  const read = variableReader();
  // Under a package script, our command is on the script's PATH and not on the reader's.
  const manager = read("npm_config_user_agent")?.split("/")[0] ?? "";
  const isScript = !!(read("npm_lifecycle_event") || manager);
  const runner = isScript ? RUNNERS.get(manager) ?? "npx " : "";
  const line = `${runner}is-ai-agent ${command}${name === DEFAULT_NAME ? "" : ` --name ${name}`}`;
  // A package manager moves to the script's folder, and leaves the caller's in INIT_CWD.
  const here = attempt(() => realPath(isScript && read("INIT_CWD") || "."));
  if (here && isBelow(here, project)) return line;
  // On Windows an agent's shell is Git Bash, which sets MSYSTEM, or PowerShell. Version 5.1 has no `&&`.
  return isWindows() && !read("MSYSTEM")
    ? `if (Push-Location -PassThru -LiteralPath '${
      project.replace(/['‘’‚‛]/g, "$&$&")
    }') { ${line}; Pop-Location }`
    : `(cd '${project.replaceAll("'", "'\\''")}' && ${line})`;
}
