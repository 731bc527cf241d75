// Runs inside the namespaces: breaks and repairs a file beside one real program, with a check straight
// after each save, and prints its row as JSON.

import { join, resolve } from "node:path";
import type { CheckResult } from "../../src/background/mod.ts";
import { messageOf } from "../../src/util/errors.ts";
import { escapeControls } from "../../src/util/text.ts";
import { writeFile } from "../support/project.ts";
import { type Editable, EDITABLES, sourceText } from "./edits.ts";
import { expect, outcomeOf } from "./witness.ts";

const ROUNDS = 10;
const project = EDITABLES.find(({ name }) => name === Deno.args[0]) as Editable;
const cwd = resolve("projects", `edit-${project.name}`);
const times: number[] = [];
let restarts = 0;

async function check(status: number): Promise<CheckResult> {
  const start = performance.now();
  const { code, json, text } = await outcomeOf(["is-ai-agent", "check"], cwd);
  times.push(performance.now() - start);
  if (json.restarted) restarts++;
  expect(code === status, `${code === 0 ? "a false ok" : `status ${code}`}: ${text.slice(0, 600)}`);
  return json as unknown as CheckResult;
}

async function breakWith(round: number, fault: string | undefined): Promise<void> {
  const { text, line } = sourceText(project, round, fault);
  writeFile(cwd, project.source, text);
  const first = await check(1);
  const places = first.problems.filter(({ level }) => level === "error").map(({ file, line }) =>
    `${file}:${line}`
  );
  expect(
    places.join() === `${join(cwd, project.source)}:${line}`,
    `for line ${line} it gave ${JSON.stringify(first)}`,
  );
  // With no new edit, a check restarts nothing.
  const one = JSON.stringify({ ...first, restarted: false });
  const two = JSON.stringify(await check(1));
  expect(one === two, `two checks differ: ${one} and ${two}`);
}

async function tryRounds(): Promise<string> {
  const started = await outcomeOf(["npm", "run", "dev"], cwd);
  expect(
    started.json.check_command === "npx is-ai-agent check",
    `it did not start: ${started.text}`,
  );
  await check(0);
  for (let round = 0; round < ROUNDS; round++) {
    await breakWith(round, project.faults[round % project.faults.length]);
    // A repair that fails must not look like one that worked.
    if (round === ROUNDS - 1) await breakWith(round + 1, project.faults[0]);
    writeFile(cwd, project.source, sourceText(project, round).text);
    await check(0);
  }
  const missing = project.faults.map((fault) => /"(\.\/missing.*)"/.exec(fault)).find(Boolean);
  if (missing) {
    await breakWith(0, missing.input);
    writeFile(join(cwd, project.source, ".."), missing[1] ?? "", "export {};\n");
    await check(0);
  }
  const restarted = await outcomeOf(["is-ai-agent", "restart"], cwd);
  expect(restarted.json.running === true, `it did not restart: ${restarted.text}`);
  await breakWith(0, project.faults[0]);
  return "pass";
}

const files = {
  ...project.files,
  [project.source]: sourceText(project, 0).text,
  "package.json": {
    name: "app",
    type: "module",
    scripts: { dev: `is-ai-agent run -- ${project.dev}` },
  },
};
for (const [name, content] of Object.entries(files)) writeFile(cwd, name, content);
const result = await tryRounds().catch((error) => `WRONG: ${escapeControls(messageOf(error))}`);
await outcomeOf(["is-ai-agent", "stop"], cwd);
const median = times.sort((one, other) => one - other)[times.length >> 1] ?? NaN;
console.log(
  JSON.stringify([
    project.name,
    result,
    `${times.length}`,
    `${restarts}`,
    `${(median / 1000).toFixed(1)} s`,
  ]),
);
