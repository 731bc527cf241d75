// Asks every detector about one fixture. It runs in a fresh process beside the installed
// packages, since some of them read the environment when they are imported.

import { readFileSync } from "node:fs";
import process from "node:process";

const { env, ancestors = [], terminal = false } = JSON.parse(readFileSync(0, "utf8"));
Object.assign(process.env, env);

const { detect } = await import("is-ai-agent");
const { detectCaller } = await import("is-ai-agent/ancestors");
const vibing = await import("am-i-vibing");
const stdEnv = await import("std-env");
const vercel = await (await import("@vercel/detect-agent")).determineAgent();

function askVibing(checkProcesses) {
  const processAncestry = checkProcesses
    ? ancestors.map((argv) => ({ command: argv.join(" ") }))
    : [];
  const options = { env, processAncestry, checkProcesses };
  return vibing.isAgent(options) ? vibing.detectAgenticEnvironment(options).id : null;
}

console.log(JSON.stringify({
  variables: {
    "is-ai-agent": detect()?.id ?? null,
    "am-i-vibing": askVibing(false),
    "std-env": stdEnv.isAgent ? stdEnv.agent : null,
    "@vercel/detect-agent": vercel.isAgent ? vercel.agent.name : null,
  },
  "variables and process tree": {
    "am-i-vibing": askVibing(true),
  },
  "those and the terminal": {
    "is-ai-agent's caller": detectCaller({ env, ancestors, terminal })?.id ?? null,
  },
}));
