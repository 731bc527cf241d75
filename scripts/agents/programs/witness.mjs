import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import process from "node:process";
import { isatty } from "node:tty";

// Not through the package, so that a recording does not depend on what it is there to test.
function ancestorsOf(pid) {
  const parent = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
  if (parent === 0) return [];
  const argv = readFileSync(`/proc/${parent}/cmdline`, "utf8").replace(/\0+$/, "").split("\0");
  // A reader of the recording cannot follow the link, so it is followed here.
  if (argv[1]?.includes("/.bin/")) argv[1] = realpathSync(argv[1]);
  return [argv, ...ancestorsOf(parent)];
}

/** Writes what this process was given, with these facts, as a result of this name. */
export function save(folder, name, facts) {
  const seen = { env: process.env, ancestors: ancestorsOf("self"), terminal: isatty(0), ...facts };
  // The first counts: Qwen Code fires its prompt event again after a tool's result.
  const file = `${folder}/${name}.json`;
  if (!existsSync(file)) writeFileSync(file, JSON.stringify(seen));
}
