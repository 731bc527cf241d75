// For check programs, which are copied beside the installed package and run by Node. Their
// one argument is the JSON of the words that start the runtime under test.

import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import process from "node:process";

export const RUNTIME = JSON.parse(process.argv[2] ?? "null") ?? [process.execPath];
export const CLI = resolve("node_modules/is-ai-agent/esm/cli.js");

export function writeFile(name, content) {
  mkdirSync(dirname(resolve(name)), { recursive: true });
  writeFileSync(name, content);
  return resolve(name);
}

/** Runs a script in a new process of the runtime. */
export function exec(args, { env, input = "", cwd } = {}) {
  return spawnSync(RUNTIME[0], [...RUNTIME.slice(1), ...args], {
    env: { ...process.env, IS_AI_AGENT_STATE_DIR: resolve("state"), ...env },
    encoding: "utf8",
    timeout: 90_000,
    input,
    cwd,
  });
}

export const cli = (args, options) => exec([CLI, ...args], options);
export const script = (code, options) => exec([writeFile("script.mjs", code)], options);

export async function check(name, test) {
  try {
    const remark = await test();
    console.log(`ok     ${name}${remark ? `: ${remark}` : ""}`);
  } catch (error) {
    console.log(`WRONG  ${name}: ${error.message}`);
    process.exitCode = 1;
  }
}
