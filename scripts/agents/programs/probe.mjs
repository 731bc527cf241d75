// What an agent runs, as its shell command or as its hook. It is copied beside the installed
// package, and writes what it saw and what the package answered to the folder it is given.

import { spawnSync } from "node:child_process";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { save } from "./witness.mjs";

const [kind, folder, owner] = process.argv.slice(2);

function ask(...args) {
  const command = fileURLToPath(new URL("node_modules/.bin/is-ai-agent", import.meta.url));
  return JSON.parse(
    spawnSync(command, [...args, "-o", "json"], {
      encoding: "utf8",
      stdio: ["inherit", "pipe", "inherit"],
    }).stdout,
  );
}

if (kind === "shell") {
  save(folder, "shell", {
    answer: ask(),
    explained: ask("explain"),
    caller: ask("--caller"),
  });
} else if (kind === "person" || kind === "task") {
  const { canPrompt, resolveMode } = await import("is-ai-agent/output");
  save(folder, kind, {
    answer: ask(),
    caller: ask("--caller"),
    canPrompt: canPrompt(),
    format: resolveMode().format,
  });
} else {
  const { runHook } = await import("is-ai-agent/hooks");
  const handler = ({ host, event, prompt, input }) => {
    save(folder, `${owner}-${event}`, { host: host.id, prompt, stdin: input });
    return { context: `context-from-${owner}-${event}` };
  };
  await runHook({ plugin: "probe" }, { sessionStart: handler, prompt: handler });
}
