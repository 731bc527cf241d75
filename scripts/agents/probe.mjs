// What an agent runs, as its shell command or as its hook. It is copied beside the installed
// package, and writes what it saw and what the package answered to the folder it is given.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import process from "node:process";
import { isatty } from "node:tty";
import { fileURLToPath } from "node:url";

const [kind, folder, owner] = process.argv.slice(2);

// Not through the package, so that a recording does not depend on what it is there to test.
function ancestorsOf(pid) {
  const parent = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
  if (parent === 0) return [];
  const argv = readFileSync(`/proc/${parent}/cmdline`, "utf8").replace(/\0+$/, "").split("\0");
  // A reader of the recording cannot follow the link, so it is followed here.
  if (argv[1]?.includes("/.bin/")) argv[1] = realpathSync(argv[1]);
  return [argv, ...ancestorsOf(parent)];
}

function save(name, facts) {
  const seen = { env: process.env, ancestors: ancestorsOf("self"), terminal: isatty(0), ...facts };
  // The first counts: Qwen Code fires its prompt event again after a tool's result.
  const file = `${folder}/${name}.json`;
  if (!existsSync(file)) writeFileSync(file, JSON.stringify(seen));
}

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
  save("shell", {
    answer: ask(),
    withProcesses: ask("-p"),
    explained: ask("explain"),
    caller: ask("--caller"),
  });
} else if (kind === "person") {
  const { canPrompt } = await import("is-ai-agent/output");
  save("person", { answer: ask(), caller: ask("--caller"), canPrompt: canPrompt() });
} else {
  const { runHook } = await import("is-ai-agent/hooks");
  await runHook({ plugin: "probe" }, ({ host, event, prompt, input }) => {
    save(`${owner}-${event}`, { host: host.id, prompt, stdin: input });
    return { context: `context-from-${owner}-${event}` };
  });
}
