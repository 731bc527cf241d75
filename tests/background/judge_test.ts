// The verdict of `check`, on observations that are written out. The server was ready at 0 ms.

import { assertEquals } from "@std/assert";
import { posix } from "node:path";
import { judge } from "../../src/background/check/judge.ts";
import { pageFor } from "../../src/background/check/pages.ts";
import { burstsOf } from "../../src/problems/bursts.ts";
import { findingsIn } from "../../src/problems/findings.ts";
import { problemFrom } from "../../src/problems/problem.ts";

const HOME = "http://localhost/";
const resolve = (path) => posix.resolve("/app", path);
const visit = (from, more) => ({
  from,
  to: from + 150,
  editedAt: 0,
  isBrowser: false,
  passed: [HOME],
  failed: [],
  ...more,
});
const failing = (from, more) => visit(from, { passed: [], failed: [HOME], ...more });
const FAILURE = {
  url: HOME,
  status: 500,
  isInEdit: false,
  problem: problemFrom({ level: "error", message: "500" }),
};

/** `log` and `edits` are by time. An edit is a path, after its kind if that is not `source`. */
function verdictOn({ log = {}, edits = { 10_000: "src/a.ts" }, visits = [], ...more }) {
  const pieces = Object.entries(log).map(([time, text]) => ({
    text: `${text}\n`,
    time: Number(time),
  }));
  const all = Object.entries(edits).map(([time, text]) => {
    const [path, kind = "source"] = text.split(" ").reverse();
    return { path: resolve(path), kind, time: Number(time) };
  });
  const latest = all.filter(({ kind }) => kind === "source").at(-1);
  const editedAt = latest?.time ?? 0;
  const find = (path) => /\.ts$/.test(path) ? resolve(path) : undefined;
  const files = {
    root: "/app",
    find,
    resolve,
    editedAt,
    isEdited: (path) => path === latest?.path,
  };
  return judge({
    edits: all,
    bursts: [...burstsOf(pieces)],
    findings: findingsIn(pieces, files),
    startLines: pieces.filter(({ time }) => time < 2000).flatMap(({ text }) =>
      text.trim().split("\n")
    ),
    visits: [...visits, (more.failures ? failing : visit)(20_000, { editedAt })],
    askedAt: 20_000,
    doPagesAnswer: !more.failures,
    ...{ loaded: {}, used: [], suspects: [], served: [], failures: [], missing: [], inBrowser: [] },
    ...{ listenerAt: 0, isIdle: true, ...more },
  });
}

function outcome(seen) {
  const { isBroken, unproven } = verdictOn(seen);
  return isBroken ? "broken" : unproven.length > 0 ? "doubt" : "ok";
}

const ERROR = "src/b.ts(1,1): error TS1: no";
const STACK = "TypeError: no\n    at f (/app/src/b.ts:1:1)";
const [A, B] = ["/app/src/a.ts", "/app/src/b.ts"];
const SINCE = { editedAt: 10_000 };

// deno-fmt-ignore
const TABLE = {
  "no sign": ["doubt", {}],
  "a newer listener": ["ok", { listenerAt: 10_001 }],
  "an older listener": ["doubt", { listenerAt: 9999 }],
  "the file is served": ["ok", { served: [A] }],
  "another file is served": ["doubt", { served: [B] }],
  "an earlier check's proof": ["ok", { loaded: { [A]: 10_000 } }],
  "an earlier edit's proof": ["doubt", { loaded: { [A]: 9000 } }],
  "a line names the file": ["ok", { log: { 10_100: "neu geladen (./src/a.ts)" } }],
  "a line names another of that name": ["doubt", { log: { 10_100: "changed lib/a.ts src/a.tsx data.ts" } }],
  "a line named it before": ["doubt", { log: { 9000: "changed src/a.ts" } }],
  "a known build": ["ok", { log: { 10_100: "built in 5ms" } }],
  "a line of the start": ["ok", { log: { 100: "fertig in 1.2 s", 10_100: "fertig in 80ms" } }],
  "the same after saves that no check saw": ["ok", { log: { 100: "fertig", 5000: "fertig", 6000: "fertig", 10_100: "fertig" } }],
  "any other line": ["doubt", { log: { 100: "fertig", 10_100: "hallo" } }],
  "a timer": ["doubt", { log: { 100: "tick 1", 5100: "tick 2", 10_100: "tick 3" } }],
  "a line that came by itself": ["doubt", { log: { 100: "gc", 1000: "gc", 10_100: "gc" }, visits: [visit(3000)] }],
  "the agent's request": ["doubt", { log: { 10_100: '{"req":{"method":"GET","url":"/src/a.ts"}}\nsent src/a.ts' } }],
  "our browser's line": ["doubt", { log: { 11_050: "✓ Compiled src/a.ts" }, visits: [visit(11_000, { ...SINCE, isBrowser: true })] }],
  "a line for each request": ["doubt", { log: { 11_050: "running a.ts", 20_050: "running a.ts" }, visits: [visit(11_000, SINCE)] }],
  "a line during one request": ["ok", { log: { 11_050: "changed a.ts" }, visits: [visit(11_000, SINCE)] }],
  "an ignored file": ["ok", { edits: { 10_000: "ignored gen/a.ts" } }],
  "an ignored file in use": ["doubt", { edits: { 10_000: "ignored src/a.ts" }, used: [A] }],
  "an ignored file that the start names": ["doubt", { edits: { 10_000: "ignored local.ts" }, log: { 100: "read local.ts" } }],

  "an error after the edit": ["broken", { log: { 10_100: ERROR } }],
  "an error, and a server still at work": ["doubt", { log: { 10_100: ERROR }, isIdle: false }],
  "an error before an unproven edit": ["doubt", { log: { 9000: ERROR } }],
  "an error before a build": ["ok", { log: { 9000: ERROR, 10_100: "built in 5ms" } }],
  "an error before a test's edit": ["broken", { edits: { 10_000: "aside a.test.ts" }, log: { 9000: ERROR, 10_100: "built in 5ms" } }],
  "an error before another file was served": ["broken", { log: { 9000: ERROR }, served: [A] }],
  "another program's success": ["broken", { log: { 10_100: ERROR, 10_500: "compiled successfully" } }],
  "the same at one go": ["broken", { log: { 10_100: `${ERROR}\ncompiled successfully` } }],
  "the same for a later edit": ["broken", { log: { 9000: `${ERROR}\nFound 1 error.`, 10_100: "compiled successfully" } }],
  "the same behind a prefix": ["broken", { log: { 9000: `api:dev: ${ERROR}`, 10_100: "web:dev: built in 5ms" } }],
  "the same after a restart": ["broken", { log: { 10_100: STACK }, listenerAt: 10_500 }],
  "its own program's success": ["ok", { log: { 9000: `${ERROR}\nFound 1 error.`, 10_100: "Found 0 errors." } }],
  "a repair during the build": ["ok", { log: { 9000: "Starting compilation", 10_100: `${ERROR}\nFound 1 error.`, 11_000: "Found 0 errors." } }],
  "a file and a line": ["ok", { log: { 10_100: "a.ts:42: listening" } }],
  "a request that now succeeds": ["ok", { log: { 11_050: STACK }, visits: [failing(11_000, SINCE)], served: [A] }],
  "a request that we do not repeat": ["broken", { log: { 11_050: STACK }, visits: [failing(11_000, { ...SINCE, failed: [`${HOME}b`] })], served: [A] }],
  "a watcher's error during a good request": ["broken", { log: { 11_050: ERROR }, visits: [visit(11_000, SINCE)], served: [A] }],
  "the agent's request for the edited file": ["broken", { edits: { 10_000: "src/b.ts" }, log: { 11_000: `${STACK}\nGET /b 500` }, served: [B] }],
  "the same for a page that now works": ["ok", { edits: { 10_000: "src/b.ts" }, log: { 11_000: `${STACK}\nGET / 500` }, served: [B] }],
  "a stray request": ["ok", { log: { 11_000: `${STACK}\nGET /b 500` }, served: [A] }],
  "a framework's report of a 404": ["ok", { log: { 10_100: 'Error: No route matches "/icon"\nAnswer {\n  status: 404,\n}' }, served: [A] }],
  "a 404 that the project's code threw": ["broken", { log: { 10_100: `${STACK}\n  status: 404` }, served: [A] }],
  "a new failure": ["broken", { failures: [FAILURE], visits: [visit(5000)] }],
  "an old failure before an unproven edit": ["doubt", { failures: [FAILURE], visits: [failing(5000)], log: { 20_050: STACK } }],
  "old code's error in a page that answers": ["doubt", { log: { 5050: STACK, 20_050: STACK }, visits: [visit(5000)] }],
  "a wrong guess": ["ok", { log: { 20_050: "Error: not found: /about" }, served: [A], missing: [{ url: `${HOME}about`, isGuess: true }] }],
};

for (const [name, [expected, seen]] of Object.entries(TABLE)) {
  Deno.test(`${name}: ${expected}`, () => assertEquals(outcome(seen), expected));
}

Deno.test("an error in the project comes before an earlier one that names no file of it", () => {
  const log = { 10_100: "Error: offline", 12_000: STACK };
  assertEquals(verdictOn({ log }).problems.map(({ file }) => file), [B, null]);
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
