// `check` with a real browser. These tests are skipped where none is installed.

import { assert, assertEquals, assertMatch } from "@std/assert";
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { findBrowser } from "../../../src/system/spawning/browser.ts";
import { serving, verdict } from "../../support/checks.ts";
import { eventually, IS_LINUX, writeFile } from "../../support/processes.ts";
import { freePort, ONCE, testServers } from "../../support/servers.ts";

const CHROME_PATH = findBrowser(undefined);
const WITH_BROWSER = { ...ONCE, ignore: !CHROME_PATH || !IS_LINUX };
const PAGE = { "public/index.html": '<script type="module" src="/a.js"></script>' };

/** The browser's profile goes in a folder of the test, so every process of it has that path as an argument. */
function browsing(project, dir) {
  const TMPDIR = join(dir, "t");
  mkdirSync(TMPDIR);
  const env = { CHROME_PATH, TMPDIR };
  const commandOf = (pid) => Deno.readTextFile(`/proc/${pid}/cmdline`).catch(() => "");
  async function leftovers() {
    const commands = await Promise.all(readdirSync("/proc").filter(Number).map(commandOf));
    return [...readdirSync(TMPDIR), ...commands.filter((text) => text.includes(TMPDIR))];
  }
  return { env, leftovers, check: () => project.agentRuns(["check", "--timeout", "60s"], env) };
}

testServers("errors in the browser have their file and line", async (project, _, dir) => {
  const { save } = await serving(project, { ...PAGE, "public/a.js": 'import("./b.js");' });
  const { check, leftovers } = browsing(project, dir);
  assertEquals(verdict(project, await check()).slice(0, 1), [1]);
  save("public/b.js", "\nnowhere();");
  const broken = await check();
  assertEquals(verdict(project, broken), [1, "error public/b.js:2"]);
  assertMatch(broken.problems[0].message, /^in the browser: ReferenceError: nowhere/);
  save("public/b.js", "console.error('each %s needs a key', 'child');");
  const { code, restarted, problems, looked } = await check();
  assertEquals([code, restarted, looked.browser, await leftovers()], [0, false, true, []]);
  assertEquals(problems.map(({ level, message, line }) => [level, message, line]), [
    ["warning", "in the browser: each child needs a key", 1],
  ]);
}, { ...WITH_BROWSER, runtimes: undefined });

testServers(
  "an edited script is waited for, and named if it never loads",
  async (project, _, dir) => {
    const { save } = await serving(project, {
      ...PAGE,
      "public/a.js": 'setTimeout(() => import("./late.js"), 900);',
      "public/late.js": "",
    });
    const { check } = browsing(project, dir);
    // A framework may report one crash twice.
    save("public/late.js", "for (const _ of [1, 2]) setTimeout(() => nowhere());");
    assertEquals(verdict(project, await check()), [1, "error public/late.js:1"]);
    save("public/late.js", "for (let n = 0; n < 200; n++) console.error(n);\nnowhere();");
    assertEquals(verdict(project, await check()).slice(0, 2), [1, "error public/late.js:2"]);
    save("public/late.js", "");
    save("public/never.js", "nowhere();");
    assertEquals(verdict(project, await check()), [0, "warning public/never.js:null"]);
  },
  WITH_BROWSER,
);

testServers(
  "a module that a router cannot load is an error, though the router catches it",
  async (project, _, dir) => {
    const { save } = await serving(project, {
      "public/index.html": '<script type="module" src="/node_modules/router.js"></script>',
      "public/node_modules/router.js": `console.error(new Error("of the router's own"));
      new Response("<").json().catch((error) => console.error(error));
      import("/view.js").catch((error) => /requested/.test(error) && console.error(error));`,
      "public/view.js": "debugger;",
      "public/lib.js": "export const word = 1;",
    });
    const { check } = browsing(project, dir);
    assertEquals(verdict(project, await check()), [0]);
    for (const line of ["const broken = ;", 'import { nowhere } from "./lib.js";']) {
      save("public/view.js", `\n${line}`);
      assertEquals(verdict(project, await check()), [1, "error public/view.js:2"]);
    }
  },
  WITH_BROWSER,
);

testServers(
  "a page sends only GET, and another origin's failure is a warning",
  async (project, _, dir) => {
    const worker = 'fetch("/w", { method: "POST" }).catch(() => {}); fetch("/worker-ran")';
    await serving(project, {
      "public/index.html": `<script src="http://127.0.0.1:${freePort()}/lib.js"></script>
      <iframe name="f"></iframe><form method="post" action="/form" target="f"></form>
      <script>
        fetch("/delete", { method: "DELETE" });
        navigator.sendBeacon("/beacon");
        const request = new XMLHttpRequest();
        request.open("PUT", "/put");
        request.send();
        document.forms[0].submit();
        new Worker("/worker.js");
        addEventListener("pagehide", () => navigator.sendBeacon("/leaving"));
        fetch("/ran");
      </script>`,
      "public/worker.js": worker,
    });
    const { code, problems } = await browsing(project, dir).check();
    const told = problems.map(({ message }) => /held back \w+ \S*(\/\w+)|lib\.js/.exec(message));
    assertEquals(
      [code, ...told.map((match) => match[1] ?? match[0]).sort()],
      [0, "/beacon", "/delete", "/form", "/put", "/w", "lib.js"],
    );
    const requests = readFileSync(join(project.cwd, "requests.log"), "utf8").trim().split("\n");
    assert(requests.includes("GET /ran"), requests.join());
    assertEquals(requests.filter((line) => !line.startsWith("GET ") || /favicon/.test(line)), []);
  },
  WITH_BROWSER,
);

testServers("no process or profile of the browser outlives a signal", async (project, _, dir) => {
  await serving(project, { ...PAGE, "public/a.js": 'await fetch("/ran"); while (true);' });
  const { env, leftovers } = browsing(project, dir);
  const log = join(project.cwd, "requests.log");
  for (const signal of ["SIGINT", "SIGKILL"]) {
    writeFile(project.cwd, "requests.log", "");
    const checking = project.startAsPerson(["check", "--timeout", "60s"], env);
    await eventually(() => readFileSync(log, "utf8").includes("/ran"));
    assert((await leftovers()).length > 1);
    checking.child.kill(signal);
    await eventually(async () => (await leftovers()).length === 0);
    await checking.done;
  }
}, WITH_BROWSER);

testServers(
  "the browser starts although the temporary folder has a long path",
  async (project, _, dir) => {
    await serving(project, { ...PAGE, "public/a.js": "nowhere();" });
    const TMPDIR = join(dir, "t".repeat(100));
    mkdirSync(TMPDIR);
    const answer = await project.agentRuns(["check", "--timeout", "60s"], { CHROME_PATH, TMPDIR });
    assertEquals(verdict(project, answer), [1, "error public/a.js:1"]);
  },
  WITH_BROWSER,
);

testServers("the answer says why scripts were not run", async (project, _, dir) => {
  await serving(project, { ...PAGE, "public/a.js": "nowhere();" });
  const check = async (CHROME_PATH, ...flags) =>
    await project.asPerson(["check", ...flags], { env: { CHROME_PATH } });
  const fake = writeFile(dir, "browser", `#!/bin/sh\necho > "${dir}/started"; echo no display >&2`);
  chmodSync(fake, 0o755);
  assertMatch(
    (await check(fake, "--no-browser")).stdout,
    /not run: the browser is switched off\. /,
  );
  assert(!existsSync(`${dir}/started`));
  const { code, stdout } = await check(fake);
  assertEquals(code, 2);
  assertMatch(stdout, /not run: the browser did not start: .*no display/);
  assertMatch((await check(`${dir}/none`)).stderr, /CHROME_PATH is .*none", which is no program/);
}, ONCE);
