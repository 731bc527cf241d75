import { assert, assertEquals } from "@std/assert";
import { posix } from "node:path";
import { bytesAsJson, withinBounds } from "../../src/problems/bounds.ts";
import { linesOf } from "../../src/problems/lines.ts";
import { findingsIn, withoutEchoes } from "../../src/problems/findings.ts";
import fc from "fast-check";
import logs from "../fixtures/logs.json" with { type: "json" };

const resolve = (file) => posix.resolve("/app", file.replace("file://", ""));
/** A project that has only these files. */
const project = (names = [], edited = []) => ({
  root: "/app",
  editedAt: 0,
  resolve,
  find: (file) => names.map(resolve).find((path) => path === resolve(file)),
  isEdited: (path) => edited.map(resolve).includes(path),
});
const problemsIn = (...args) => withoutEchoes(findingsIn(...args));
const read = (text, files = project(), ...rest) =>
  problemsIn([{ text, time: 1000 }], files, ...rest);
const brief = (...args) =>
  read(...args).map(({ level, file, line, column, code, message }) =>
    [level, file && `${file}:${line}:${column}`, code, message].filter(Boolean).join(" ")
  );

for (const { tool, fault, expect, log } of logs) {
  Deno.test(`the real output of ${tool} for ${fault ?? "a healthy project"}`, () => {
    // As it was captured, with Windows' line ends, and behind the prefixes of three runners.
    const prefixed = tool.startsWith("Turborepo") ? [] : ["web:dev: ", "[0] ", "web-1  | "];
    const forms = [
      log,
      log.replaceAll("\n", "\r\n"),
      ...prefixed.map((prefix) => log.replace(/^/gm, prefix)),
    ];
    for (const form of forms) {
      const errors = read(form, project(expect?.file ? [expect.file] : [])).filter(({ level }) =>
        level === "error"
      );
      assertEquals(errors.length, expect ? 1 : 0, JSON.stringify(errors));
      if (!expect) continue;
      const [{ file, line, column, code, message, text }] = errors;
      assertEquals(
        { file, line, column, code, message: message.slice(0, expect.message.length) },
        expect,
      );
      assert(
        !text.includes("\x1b") && !/ at .*(node_modules|node:)|\/usr\/lib\/python/.test(text),
        text,
      );
    }
  });
}

Deno.test("healthy lines are no problems", () => {
  const lines = [
    "Found 0 errors. Watching for file changes.",
    "0 errors, 0 warnings",
    "Build finished with no errors",
    "12 passed, 0 failed",
    "GET /error.png 200",
    '127.0.0.1 - - "GET /api?q=Error: x HTTP/1.1" 200 -',
    "12:00:01 [vite] hmr update /src/error.ts",
    " ○ Compiling /_error ...",
    "  ./src/errors/TypeError.js 4 KiB [built]",
    "[INFO] retrying after an error",
    "onError: 'ignore'",
    "error: null",
    "Registered the error handler",
    '{"level":"info","msg":"Error: none","error":null}',
    "▲ Next.js 16",
    "main.go:42: listening",
  ];
  assertEquals(lines.filter((line) => read(line).length > 0), []);
});

Deno.test("each way to print a place is read, and an unknown format keeps its text", () => {
  const cases = {
    "main.c:3:9: error: expected ';'": "error /app/main.c:3:9 expected ';'",
    "./main.go:7:2: undefined: x": "error /app/main.go:7:2 undefined: x",
    "a.c:1:2: warning: unused": "warning /app/a.c:1:2 unused",
    "error[E0308]: mismatched types\n --> src/main.rs:2:18":
      "error /app/src/main.rs:2:18 E0308 mismatched types",
    "Error: no\n    at f (/my app/a (1).js:4:5)": "error /my app/a (1).js:4:5 no",
    "ERROR in ./src/a.css\nBad thing": "error /app/src/a.css:null:null Bad thing",
    '{"level":50,"msg":"no","err":{"code":"E1","stack":"Error: no\\n    at /app/a.js:1:2"}}':
      "error /app/a.js:1:2 E1 no",
    '{"level":"warn","message":"old","file":"a.js","line":3,"column":4}':
      "warning /app/a.js:3:4 old",
    "Error: connect ECONNREFUSED db.example.com:5432":
      "error ECONNREFUSED connect ECONNREFUSED db.example.com:5432",
    "2026-01-02 03:04:05 FATAL flux capacitor is empty": "error flux capacitor is empty",
    'Exception in thread x:\nTraceback (most recent call last):\n  File "/app/a.py", line 2\nNameError: y':
      "error /app/a.py:2:null NameError: y",
    "the frobnicator failed, sorry": "error the frobnicator failed, sorry",
    "(node:12) [DEP0040] DeprecationWarning: punycode":
      "warning DEP0040 DeprecationWarning: punycode",
  };
  for (const [text, expected] of Object.entries(cases)) assertEquals(brief(text), [expected], text);
});

Deno.test("a burst is one problem, at the first file of the project that it names", () => {
  const names = ["x.vue", "lib.php", "app/(auth)/page.ts", "other.py", "edited.py"];
  const stack = ["other", "edited", "other"].map((name) => `  File "/app/${name}.py", line 4\n`);
  const cases = {
    // This is Vite's form, and its columns count from 0.
    "Error: bad\n\n  File: /app/x.vue:2:10": "x.vue:2:11",
    "PHP Parse error:  syntax error in /app/lib.php on line 3": "lib.php:3:null",
    "app/(auth)/page.ts(2,3): error TS1: no": "app/(auth)/page.ts:2:3",
    "Error: see gone.vue:1:1 or x.vue:7\nBuild failed with 1 error": "x.vue:7:null",
    "10%\r60%\rx.vue:1:2: error: no": "x.vue:1:2",
    "x.vue:1:2: error: no\r100%": "x.vue:1:2",
    [`Traceback (most recent call last):\n${stack.join("")}NameError: x`]: "edited.py:4:null",
  };
  for (const [text, place] of Object.entries(cases)) {
    const problems = read(text, project(names, ["edited.py"]));
    assertEquals(
      problems.map((it) => `${it.file}:${it.line}:${it.column}`),
      [`/app/${place}`],
      text,
    );
  }
});

Deno.test("a problem has the time of its first line, and mixed lines stay with their programs", () => {
  const pieces = [["ok\n[0] Error: o", 1000], [
    "ne\n[1] Error: two\n[0]     at /app/a.js:1:1\n",
    2000,
  ]];
  const problems = problemsIn(pieces.map(([text, time]) => ({ text, time })), project());
  assertEquals(problems.map(({ time, file }) => [Date.parse(time), file]), [[1000, "/app/a.js"], [
    2000,
    null,
  ]]);
});

Deno.test("any log gives at most 20 problems in 32 kB, and never throws", () => {
  const lines = logs.flatMap(({ log }) => log.split("\n"));
  const line = fc.oneof(
    fc.constantFrom(...lines),
    fc.string({ unit: "binary" }),
    fc.json(),
    fc.nat().map((n) => `Error: ${n}${"\x01😀".repeat(400)}`),
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 150, size: "max" }), (parts) => {
      const kept = withinBounds(read(parts.join("\n")), 31_800);
      assert(kept.length <= 20 && bytesAsJson(kept) <= 32_000);
    }),
    { seed: 1, numRuns: 60 },
  );
});

Deno.test("the work on a log grows no faster than the log, at 10 MB and with a line of 5 MB", () => {
  // Every pattern goes through exec(), so the text that it is given measures the work, without a clock.
  function workOn(text) {
    const { exec } = RegExp.prototype;
    let work = 0;
    let longest = 0;
    RegExp.prototype.exec = function (input) {
      if (!this.global) {
        [work, longest] = [work + input.length + 1, Math.max(longest, input.length)];
      }
      return exec.call(this, input);
    };
    try {
      const kept = read(text).reduce((sum, problem) => sum + problem.text.length, 0);
      assert(kept <= text.length && longest <= 64_000, `${kept} ${longest}`);
      return work;
    } finally {
      RegExp.prototype.exec = exec;
    }
  }
  const unit = fc.array(
    fc.constantFrom(...logs.map(({ log }) => log), "[", " at (", "a.b:1:", "Error: ", "  "),
    { minLength: 2, maxLength: 4 },
  );
  fc.assert(
    fc.property(unit, fc.boolean(), (parts, isOneLine) => {
      const piece = isOneLine ? parts.join("").replaceAll("\n", " ") : `${parts.join("")}\n`;
      const logOf = (bytes) => piece.repeat(Math.ceil(bytes / piece.length));
      const size = isOneLine ? 5e6 : 1e7;
      assert(workOn(logOf(size)) <= 11 * workOn(logOf(size / 10)));
    }),
    { seed: 1, numRuns: 2, examples: [[["Error: ", " at ("], true], [[logs[1].log], false]] },
  );
});

Deno.test("a prefix that is new on every line costs no memory of its own, and hides no error", () => {
  const text = Array.from({ length: 1000 }, (_, index) => `[${index}] a.c:1:1: error: ${index}\n`)
    .join("");
  assert(new Set([...linesOf([{ text, time: 1 }])].map(({ source }) => source)).size <= 201);
  assertEquals(read(text).length, 1000);
});
