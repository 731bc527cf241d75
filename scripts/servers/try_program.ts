// Runs inside the namespaces: tries one program as an agent would, and prints its row as JSON.

import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { messageOf } from "../../src/util/errors.ts";
import { escapeControls } from "../../src/util/text.ts";
import { deadlineIn, sleep, waitUntil } from "../../src/util/time.ts";
import { writeFile } from "../support/project.ts";
import { type Program, PROGRAMS } from "./programs.ts";
import { expect, liveProcesses, outcomeOf } from "./witness.ts";

const program = PROGRAMS.find(({ name }) => name === Deno.args[0]) as Program;
const cwd = resolve("projects", program.name);
const cli = (...args: string[]): ReturnType<typeof outcomeOf> =>
  outcomeOf(["is-ai-agent", ...args], cwd);

async function tryDriver(driver: string[]): Promise<string> {
  for (const round of ["first", "second"]) {
    const { code, text } = await outcomeOf(driver, cwd);
    expect(code === 0, `its ${round} run failed: ${text}`);
  }
  return "in the foreground, twice";
}

async function tryServer({ urls, rebuild }: Program): Promise<string> {
  const started = await outcomeOf(["npm", "run", "dev"], cwd);
  expect(started.code === 0 && started.json.running === true, `it did not start: ${started.text}`);
  const sorted = (list: unknown): string =>
    (list as string[]).map((url) => new URL(url).href).sort().join(", ");
  // Later too, when a server that needs its stdin or its launcher would have ended.
  await sleep(2000);
  for (const { json } of [started, await cli("status")]) {
    expect(sorted(json.urls) === sorted(urls), `it gave the URLs ${json.urls}`);
    expect(
      json.running === true && json.confirmed === urls.length > 0,
      `running is ${json.running}, confirmed ${json.confirmed}`,
    );
  }
  for (const url of urls) {
    expect((await (await fetch(url)).text()).includes("hello"), `${url} does not answer`);
  }
  if (rebuild) {
    writeFile(cwd, rebuild.source, rebuild.text);
    const isBuilt = (): boolean =>
      readFileSync(join(cwd, rebuild.built), "utf8").includes(rebuild.expected);
    expect(await waitUntil(isBuilt, deadlineIn(20_000)), "it no longer watches");
  }
  const servers = JSON.parse((await cli("status", "--all")).text);
  expect(servers.length === 1, `it is ${servers.length} servers`);
  return (started.json.urls as string[]).map((url) => `\`${url}\``).join(", ") ||
    "none, not confirmed";
}

const scripts = { dev: `is-ai-agent run -- ${program.dev}` };
const files = {
  ...program.files,
  "package.json": { name: "app", type: "module", scripts, ...program.manifest },
};
for (const [name, content] of Object.entries(files)) writeFile(cwd, name, content);
if (program.strangersPort) {
  Deno.serve(
    { hostname: "127.0.0.1", port: program.strangersPort, onListen(): void {} },
    () => new Response(),
  ).unref();
}
const before = liveProcesses();
const [result, urls] = await (program.driver ? tryDriver(program.driver) : tryServer(program))
  .then((urls) => ["pass", urls], (error) => [`WRONG: ${escapeControls(messageOf(error))}`, ""]);
const { json: stop } = await cli("stop");
const left = (): [number, string][] => [...liveProcesses()].filter(([pid]) => !before.has(pid));
const named = (stop.left_running ?? []) as { pid: number }[];
const unnamed = left().filter(([pid]) => !named.some((each) => each.pid === pid));
// As it stops, Next starts a process that sends its telemetry, and that ends by itself.
const lasting = await waitUntil(() => left().length === 0, deadlineIn(20_000)) ? [] : left();
const problem = [...unnamed, ...lasting].map(([, line]) => line.slice(-100)).join(", ") ||
  (stop.stopped === !!program.driver && `stopped is ${stop.stopped}`);
const outcome = named.length > 0 ? "a process that is named, and soon ends" : "nothing";
console.log(JSON.stringify([program.name, result, urls, problem ? `WRONG: ${problem}` : outcome]));
