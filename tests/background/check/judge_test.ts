// The verdict of `check`, on observations that are written out. The server was ready at 1,000 ms.

import { assertEquals } from "@std/assert";
import { posix } from "node:path";
import { judge } from "../../../src/background/check/judge.ts";
import { pageFor } from "../../../src/background/check/pages.ts";
import { findingsIn } from "../../../src/problems/findings.ts";
import { isError, problemFrom } from "../../../src/problems/problem.ts";

const HOME = "http://localhost/";
const resolve = (path) => posix.resolve("/app", path);
const visit = (from, more) => ({ from, to: from + 150, passed: [HOME], failed: [], ...more });
const failing = (from, more) => visit(from, { passed: [], failed: [HOME], ...more });
const failure = (status) => ({ status, problem: problemFrom({ level: "error", message: "no" }) });

/** `log` and `edits` are by time. The check's own requests are at 20,000 ms. */
function verdictOn({ log = {}, edits = { 10_000: "src/a.ts" }, visits = [], last, ...more }) {
  const pieces = Object.entries(log).map(([time, text]) => ({ text: `${text}\n`, time: +time }));
  const all = Object.entries(edits).map(([time, path]) => ({ path: resolve(path), time: +time }));
  const files = {
    root: "/app",
    find: (path) => /\.ts$/.test(path) ? resolve(path) : undefined,
    resolve,
    editedAt: all.at(-1)?.time ?? 0,
    isEdited: (path) => path === all.at(-1)?.path,
  };
  return judge({
    root: "/app",
    restartLine: "restart",
    startedAt: 0,
    readyAt: 1000,
    listenerAt: 0,
    edits: all.map((edit) => ({ ...edit, isLoaded: more.isLoaded })),
    served: [],
    servedAlone: [],
    unloaded: [],
    findings: findingsIn(pieces, files),
    visits: [...visits, (more.failures ? failing : visit)(20_000, last)],
    checkedAt: 0,
    begunAt: 19_000,
    statuses: [200],
    failures: [],
    missing: [],
    inBrowser: [],
    isIdle: true,
    gaps: [],
    ...more,
  });
}

function outcome(seen) {
  const { needsRestart, doubt, problems } = verdictOn(seen);
  if (doubt) return needsRestart ? "restart" : "doubt";
  return problems.some(isError) ? "broken" : problems.length > 0 ? "warning" : "ok";
}

const ERROR = "src/b.ts(1,1): error TS1: no";
const STACK = "TypeError: no\n    at f (/app/src/b.ts:1:1)";
const A = "/app/src/a.ts";
const B = "/app/src/b.ts";
const PROVEN = { served: [A] };
const RESTARTED = { startedAt: 12_000, readyAt: 13_000, listenerAt: 12_500, startErrors: [] };

// deno-fmt-ignore
const TABLE = {
  "no edit": ["ok", { edits: {} }],
  "no sign": ["restart", {}],
  "a newer listener": ["ok", { listenerAt: 10_001 }],
  "an older listener": ["restart", { listenerAt: 9999 }],
  "a newer start": ["ok", RESTARTED],
  "the file is served": ["ok", PROVEN],
  "another file is served": ["restart", { served: [B] }],
  "an earlier check's proof": ["ok", { isLoaded: true }],
  "a line names the file": ["restart", { log: { 10_100: "reloaded ./src/a.ts" } }],
  "a finished build": ["restart", { log: { 10_100: "Found 0 errors. compiled successfully" } }],
  "an env file and a newer listener": ["restart", { edits: { 10_000: ".env.local" }, listenerAt: 10_001, served: ["/app/.env.local"] }],
  "an env file and a newer start": ["ok", { edits: { 10_000: ".env.local" }, ...RESTARTED }],
  "a script that is compiled for us": ["ok", { servedAlone: [A] }],
  "the same, if no page loads it": ["restart", { servedAlone: [A], unloaded: [A] }],
  "the same after the restart": ["warning", { ...RESTARTED, unloaded: [A] }],
  "a component that no page loads": ["warning", { edits: { 10_000: "A.vue" }, servedAlone: ["/app/A.vue"], unloaded: ["/app/A.vue"] }],

  "an error, before any proof": ["restart", { log: { 10_100: ERROR } }],
  "a failure, before any proof": ["restart", { failures: [failure(500)] }],
  "an error after the edit": ["broken", { ...PROVEN, log: { 10_100: ERROR } }],
  "an error, and a server still at work": ["doubt", { ...PROVEN, log: { 10_100: ERROR }, isIdle: false }],
  "an error, and then another program's success": ["broken", { ...PROVEN, log: { 10_100: ERROR, 10_500: "compiled successfully" } }],
  "an error, and then a newer listener": ["broken", { log: { 10_100: STACK }, listenerAt: 10_500 }],
  "an error in the answer of a process that is gone": ["restart", { log: { 11_050: STACK }, visits: [visit(11_000)], listenerAt: 12_000 }],
  "an earlier error": ["restart", { ...PROVEN, log: { 9000: ERROR, 10_100: "Found 0 errors." } }],
  "an earlier error and a new one": ["broken", { ...PROVEN, log: { 9000: ERROR, 10_100: STACK } }],
  "an earlier error of a request that now succeeds": ["ok", { ...PROVEN, log: { 5050: STACK }, visits: [failing(5000)] }],
  "the same for somebody's request of the edited file": ["ok", { edits: { 10_000: "src/b.ts" }, servedAlone: [B], log: { 9000: ERROR } }],
  "the same for the agent's request": ["ok", { ...PROVEN, log: { 9000: `${STACK}\nGET / 500` } }],
  "an earlier error of a request that we do not repeat": ["restart", { ...PROVEN, log: { 9000: `${STACK}\nGET /b 500` } }],
  "a new error of a request that we do not repeat": ["broken", { ...PROVEN, log: { 11_050: STACK }, visits: [failing(11_000, { failed: [`${HOME}b`] })] }],
  "a watcher's error during a good request": ["broken", { ...PROVEN, log: { 11_050: ERROR }, visits: [visit(11_000)] }],
  "the agent's request for the edited file": ["broken", { edits: { 10_000: "src/b.ts" }, log: { 11_000: `${STACK}\nGET /b 500` }, served: [B] }],
  "a stray request": ["warning", { ...PROVEN, log: { 11_000: `${STACK}\nGET /b 500` } }],
  "a stack between two checks": ["warning", { isLoaded: true, checkedAt: 11_000, log: { 15_000: STACK } }],
  "a log that is cut": ["restart", { ...PROVEN, isLogCut: true }],
  "a full disk": ["doubt", { ...PROVEN, gaps: ["full"] }],

  "an error of the start": ["warning", { edits: {}, log: { 500: "Error: no telemetry" } }],
  "the same with no pages": ["broken", { edits: {}, log: { 500: "Error: no inputs" }, statuses: [] }],
  "the same at the next start": ["warning", { ...RESTARTED, startErrors: ["no port 0"], log: { 12_600: "Error: no port 81" } }],
  "an error that only the start after the edit has": ["broken", { ...RESTARTED, log: { 12_600: "Error: no database" } }],
  "a framework's report of a 404": ["warning", { ...PROVEN, log: { 10_100: 'Error: No route matches "/icon"\nAnswer {\n  status: 404,\n}' } }],
  "the same for our request": ["warning", { ...PROVEN, log: { 20_050: "Error: Not found: /\n    at f (/app/node_modules/a/b.js:1:1)" }, last: { hasNotFound: true } }],
  "a 404 that the project's code threw": ["broken", { ...PROVEN, log: { 20_050: STACK }, last: { hasNotFound: true } }],
  "a page's plain text": ["warning", { ...PROVEN, log: { 11_000: "[vite] (client) [console.error] Each child needs a key" } }],
  "the same from our own browser": ["ok", { ...PROVEN, log: { 20_050: "[browser] Each child needs a key" } }],
  "a crash in somebody's browser": ["broken", { ...PROVEN, log: { 11_000: "[browser] Uncaught TypeError: no" } }],
  "a 503 when the time is up": ["doubt", { ...PROVEN, failures: [failure(503)], isIdle: false }],
  "a 503 that stays": ["broken", { ...PROVEN, failures: [failure(503)] }],
};

for (const [name, [expected, seen]] of Object.entries(TABLE)) {
  Deno.test(`${name}: ${expected}`, () => assertEquals(outcome(seen), expected));
}

Deno.test("an error that somebody's browser repeats still ends when our request succeeds", () => {
  const { standing } = verdictOn({ edits: {}, log: { 20_050: ERROR }, failures: [failure(500)] });
  const files = { root: "/app", find: resolve, resolve, editedAt: 0, isEdited: () => false };
  const findings = findingsIn([{ text: ERROR, time: 25_000 }], files, standing);
  const later = { findings, edits: { 30_000: "src/a.ts" }, last: visit(40_000) };
  assertEquals(outcome({ ...PROVEN, ...later }), "ok");
});

Deno.test("an error in the edited file comes first, and one that names no file last", () => {
  const log = { 10_100: "Error: offline", 12_000: STACK, 14_000: "src/a.ts(1,1): error TS1: no" };
  assertEquals(verdictOn({ ...PROVEN, log }).problems.map(({ file }) => file), [A, B, null]);
});

Deno.test("a page is guessed from its file, and an endpoint never", () => {
  const pages = {
    "src/routes/about/+page.svelte": "./about",
    "src/routes/(shop)/a b/+page.server.ts": "./a%20b",
    "app/(auth)/login/page.tsx": "./login",
    "src/app/page.js": "./",
    "src/pages/about.astro": "./about",
    "pages/blog/index.vue": "./blog",
  };
  for (const [path, page] of Object.entries(pages)) assertEquals(pageFor(path, false), page, path);
  const others = [
    "src/routes/pay/+server.ts",
    "app/pay/route.ts",
    "pages/api/pay.tsx",
    "pages/_app.tsx",
    "app/[id]/page.tsx",
    "routes/pay.js",
  ];
  assertEquals(others.filter((path) => pageFor(path, true)), []);
  assertEquals([pageFor("pages/pay.js", false), pageFor("pages/pay.js", true)], [
    undefined,
    "./pay",
  ]);
});
