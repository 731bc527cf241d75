// Runs inside the namespaces: tries each kind of server as an agent would, and prints the results as JSON.

import { copyFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { messageOf } from "../../src/util/errors.ts";
import { escapeControls } from "../../src/util/text.ts";
import { sleep } from "../../src/util/time.ts";
import { expect, liveProcesses, outcomeOf } from "../servers/witness.ts";
import { shellLine, writeFile } from "../support/project.ts";

const cwd = dirname(writeFile(Deno.env.get("HOME") ?? "", "project/package.json", {}));
const BACK_END = "http://127.0.0.1:8080/";
const OWN_URL = /^http:\/\/(localhost|127\.0\.0\.1):4100\/$/;
const cli = (...args: string[]): ReturnType<typeof outcomeOf> =>
  outcomeOf(["is-ai-agent", ...args], cwd);

const SERVER = [
  "node",
  writeFile(
    cwd,
    "mac_server.cjs",
    `const has = (word) => process.argv.includes(word);
  const open = (file, ...args) => require("child_process").spawn(file, args, { detached: true, stdio: "ignore" }).unref();
  if (has("detach")) open(process.execPath, __filename, ...process.argv.slice(3));
  else {
    if (has("retitle")) process.title = "mac_server (v1)";
    if (has("open")) open(process.argv.at(-1), "600");
    if (has("proxy")) console.log("Proxy to ${BACK_END}");
    setTimeout(() => require("http").createServer((_, response) => response.end("hello"))
      .listen(4100, "127.0.0.1", () => has("silent") || console.log("http://127.0.0.1:4100/")), has("proxy") ? 4000 : 300);
    if (has("proxy")) for (const end = Date.now() + 3500; Date.now() < end;);
  }`,
  ),
];

function pidsWith(text: string): number[] {
  return [...liveProcesses()].filter(([, line]) => line.includes(text)).map(([pid]) => pid);
}

/** Starts, asks, looks at and stops a server. Gives what `stop` has left running. */
async function tryServer(...words: string[]): Promise<unknown> {
  const { json, text } = await cli("run", "--", ...SERVER, ...words);
  expect(OWN_URL.test(`${json.url}`) && json.confirmed === true, `run gave ${text}`);
  expect(await (await fetch(`${json.url}`)).text() === "hello", "its URL does not answer");
  // Past the supervisor's next look.
  await sleep(2500);
  const status = await cli("status");
  expect(status.code === 0 && status.json.url === json.url, `status gave ${status.text}`);
  const stop = await cli("stop");
  expect(stop.code === 0 && pidsWith("mac_server").length === 0, `it outlived stop: ${stop.text}`);
  return stop.json.left_running;
}

async function tryApp(): Promise<void> {
  const app = join(dirname(writeFile(cwd, "Some Editor.app/Contents/MacOS/.keep", "")), "Code");
  copyFileSync("/bin/sleep", app);
  const left = JSON.stringify(await tryServer("open", app));
  expect(
    left === JSON.stringify([{ pid: pidsWith(app)[0], program: "Code" }]),
    `stop named ${left}`,
  );
}

async function tryPlaywright(): Promise<void> {
  const webServer = {
    command: shellLine(["is-ai-agent", "run", "--", ...SERVER]),
    url: "http://127.0.0.1:4100/",
  };
  writeFile(cwd, "playwright.config.mjs", `export default ${JSON.stringify({ webServer })};`);
  writeFile(
    cwd,
    "a.spec.mjs",
    `import { test } from "@playwright/test";
    test("it serves", ({ request }) => request.get("${webServer.url}", { failOnStatusCode: true }));`,
  );
  for (const round of ["first", "second"]) {
    const { code, text } = await outcomeOf([resolve("node_modules/.bin/playwright"), "test"], cwd);
    expect(code === 0 && pidsWith("mac_server").length === 0, `its ${round} run: ${text}`);
  }
}

const CASES: Record<string, () => Promise<unknown>> = {
  "A plain server": () => tryServer(),
  "A silent one": () => tryServer("silent"),
  "One that detaches itself": () => tryServer("detach"),
  "One that changes its title": () => tryServer("retitle"),
  "One that does both": () => tryServer("detach", "retitle"),
  "An app opened from a `.app` folder": tryApp,
  "A back end's printed URL": () => tryServer("proxy"),
  "Under Playwright": tryPlaywright,
};

Deno.serve({ hostname: "127.0.0.1", port: 8080, onListen(): void {} }, () => new Response())
  .unref();
const results: Record<string, string> = {};
for (const [name, attempt] of Object.entries(CASES)) {
  results[name] = await attempt().then(
    () => "pass",
    (error) => `WRONG: ${escapeControls(messageOf(error))}`,
  );
  await cli("stop");
  for (const pid of pidsWith("mac_server")) Deno.kill(pid, "SIGKILL");
}
console.log(JSON.stringify(results));
