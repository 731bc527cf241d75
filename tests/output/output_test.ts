import { assert, assertEquals, assertMatch, assertStringIncludes, assertThrows } from "@std/assert";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { fromRoot, shellLine } from "../../scripts/support/project.ts";
import { createLogger, describeError } from "../../src/output/mod.ts";
import { checkProperty } from "../support/cases.ts";
import { typedByPerson } from "../support/fake_agent.ts";
import { script } from "../support/output.ts";
import {
  exec,
  IS_LINUX,
  NODE,
  onTerminal,
  testInFolder,
  testOnRuntimes,
  writeFile,
} from "../support/processes.ts";
import fc from "fast-check";

const AGENT = { CLAUDECODE: "1" };

testOnRuntimes("describeError() gives the code, file, line and cause", async (runtime, dir) => {
  const { file, argv } = script(
    runtime,
    dir,
    `import { readFileSync } from "node:fs";
try { readFileSync("missing"); } catch (cause) {
  const error = new TypeError("bad\\n    at other (/other.js:9:9)", { cause });
  console.log(JSON.stringify(describeError(error)));
}`,
  );
  const { cause, column, stack, ...rest } = JSON.parse((await exec(argv, { cwd: dir })).stdout);
  const message = "bad\n    at other (/other.js:9:9)";
  assertEquals(rest, { name: "TypeError", message, code: null, file, line: 4 });
  // V8 points at `new`, and JavaScriptCore at the class.
  assert(column === 17 || column === 21, `column ${column}`);
  assertMatch(stack, /main\.mjs:4:/);
  assertEquals([cause.code, cause.file, cause.line], ["ENOENT", file, 3]);
});

Deno.test("describeError() prefers the place that a build tool states", () => {
  const error = Object.assign(new Error("\x1b[31mUnexpected\x1b[0m"), {
    loc: { file: "/src/a.ts", line: 3, column: 0 },
  });
  const { message, file, line, column } = describeError(error);
  assertEquals([message, file, line, column], ["Unexpected", "/src/a.ts", 3, 0]);
});

Deno.test("describeError() copes with cycles, parts, traps and things that are no errors", () => {
  const loop = new Error("loop");
  loop.cause = new AggregateError([loop, new RangeError("part")], "all");
  assertEquals(describeError(loop).cause.errors.map(({ name }) => name), ["RangeError"]);
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  const messages = [undefined, null, "text", 1n, Symbol("s"), { a: 1n }, proxy]
    .map((thrown) => describeError(thrown).message);
  assertEquals(messages, [
    "undefined",
    "null",
    "text",
    "1",
    "Symbol(s)",
    '{"a":"1"}',
    "[Unreadable]",
  ]);
  const anything = fc.anything({
    withBigInt: true,
    withMap: true,
    withNullPrototype: true,
    withDate: true,
  });
  checkProperty(anything, (cause) => {
    const description = describeError(
      Object.assign(new Error("x"), { cause, code: cause, loc: cause }),
    );
    assertEquals(JSON.parse(JSON.stringify(description)).message, "x");
  });
});

testOnRuntimes(
  "under an agent the logger writes JSON lines, whatever it is given",
  async (runtime, dir) => {
    const { file, argv } = script(
      runtime,
      dir,
      `const log = createLogger({ label: "build" });
const loop = { big: 1n, get trap() { throw 1; } };
loop.self = loop;
log.info("\\x1b[1mdone\\x1b[0m\\nok", { pages: 2, loop, level: "mine" });
log.error(new Error("broken"), { label: "css" });
log.warn("failed", new Error("why"));`,
    );
    const { stdout, stderr } = await exec(argv, { env: { ...AGENT, FORCE_COLOR: "1" } });
    const [{ time, ...info }, error, warning] = stderr.trim().split("\n").map((line) =>
      JSON.parse(line)
    );
    assertEquals([stdout, new Date(time).toISOString()], ["", time]);
    assertEquals(info, {
      level: "info",
      label: "build",
      message: "done\nok",
      pages: 2,
      loop: { big: "1", trap: "[Unreadable]", self: "[Circular]" },
      _level: "mine",
    });
    assertEquals([error.label, error.message, error.error.file, error.error.line], [
      "css",
      "broken",
      file,
      6,
    ]);
    assertEquals([warning.message, warning.error.message], ["failed", "why"]);
  },
);

testOnRuntimes("for a person the logger writes timestamped text", async (runtime, dir) => {
  const { argv } = script(
    runtime,
    dir,
    `createLogger({ label: "dev" }).warn("slow\\r\\x07", { ms: 12, path: "a b" });
createLogger().error(new Error("outer", { cause: new Error("inner") }));`,
  );
  const { stderr } = await exec(argv, { env: { IS_AI_AGENT: "0" } });
  assertMatch(stderr, /^\d{4}-\S+Z warn {2}\[dev\] slow\\r\\u0007 ms=12 path="a b"\n/);
  assertMatch(stderr, /Z error outer\n {2}Error: outer\n[^]*Caused by: Error: inner/);
});

testInFolder(
  "an explicit format wins, and colour follows the terminal and its variables",
  async (dir) => {
    const { argv } = script(NODE, dir, 'createLogger({ format: "text" }).info("hi");');
    const hasColour = async (command, env) => {
      const { stdout, stderr } = await exec(command, { env: { ...AGENT, ...env } });
      assertMatch(stdout + stderr, / hi\r?\n$/);
      return (stdout + stderr).includes("\x1b[");
    };
    assertEquals(await hasColour(argv, {}), false);
    assertEquals(await hasColour(argv, { FORCE_COLOR: "1" }), true);
    assertEquals(await hasColour(onTerminal(argv), {}), true);
    assertEquals(await hasColour(onTerminal(argv), { NO_COLOR: "1" }), false);
    assertEquals(await hasColour(onTerminal(argv), { FORCE_COLOR: "0" }), false);
    assertEquals(await hasColour(onTerminal(argv), { TERM: "dumb" }), false);
  },
  { ignore: !IS_LINUX },
);

Deno.test("createLogger() refuses an unknown format", () => {
  assertThrows(() => createLogger({ format: "yaml" }), TypeError, "Valid formats: json, text");
});

testOnRuntimes("canPrompt() needs a terminal, no agent and no CI", async (runtime, dir) => {
  const { argv } = script(runtime, dir, 'console.log("answer " + canPrompt());');
  const answer = async (command, env) =>
    /answer (\w+)/.exec((await exec(command, { env })).stdout)[1];
  assertEquals(await answer(typedByPerson(dir, shellLine(argv))), "true");
  assertEquals(
    await answer(typedByPerson(dir, shellLine(argv)), {
      CI: "false",
      TERM_PROGRAM: "WarpTerminal",
    }),
    "true",
  );
  assertEquals(await answer(onTerminal(argv), AGENT), "false");
  for (
    const name of ["CI", "CONTINUOUS_INTEGRATION", "JENKINS_URL", "TEAMCITY_VERSION", "TF_BUILD"]
  ) {
    assertEquals(await answer(onTerminal(argv), { IS_AI_AGENT: "0", [name]: "1" }), "false", name);
  }
  assertEquals(await answer(argv), "false");
  for (const redirect of ["| cat", "< /dev/null"]) {
    assertEquals(
      await answer(onTerminal(["sh", "-c", `${shellLine(argv)} ${redirect}`])),
      "false",
      redirect,
    );
  }
}, { ignore: !IS_LINUX });

testInFolder(
  "a level drops records before any work, and an unknown one is refused",
  async (dir) => {
    const { argv } = script(
      NODE,
      dir,
      `const log = createLogger({ level: "warn" });
    for (const level of ["debug", "info", "warn", "error"]) log[level](level, { get read() { console.log(level); } });`,
    );
    const { stdout, stderr } = await exec(argv, { env: AGENT });
    assertEquals([stdout, stderr.match(/(?<="level":")\w+/g)], ["warn\nerror\n", [
      "warn",
      "error",
    ]]);
    assertThrows(
      () => createLogger({ level: "trace" }),
      TypeError,
      "Valid levels: debug, info, warn, error",
    );
  },
);

Deno.test("describeError() keeps an error's own plain fields, and no object", () => {
  const own = {
    hint: "\x1b[1mTry\x1b[0m",
    retries: 2,
    isFatal: false,
    request: { token: "secret" },
    line: "x",
    errors: "y",
  };
  const { stack: _, file: __, line, column: ___, ...rest } = describeError(
    Object.assign(new Error("no"), own),
  );
  assertEquals([rest, typeof line], [{
    name: "Error",
    message: "no",
    code: null,
    cause: null,
    hint: "Try",
    retries: 2,
    isFatal: false,
  }, "number"]);
});

testInFolder(
  "describeError() keeps what real errors of Vite, esbuild and node:fs say",
  async (dir) => {
    writeFile(dir, "broken.js", "let a = 1;\nlet b = ;\n");
    const from = (path) => pathToFileURL(fromRoot("node_modules", path)).href;
    const { argv } = script(
      NODE,
      dir,
      `import { readFile } from "node:fs/promises";
    import { build } from "${from("esbuild/lib/main.js")}";
    import { createServer } from "${from("vite/dist/node/index.js")}";
    const vite = await createServer({ logLevel: "silent", server: { middlewareMode: true, ws: false } });
    const failures = [readFile("missing"), build({ entryPoints: ["broken.js"], logLevel: "silent" }), vite.ssrLoadModule("/broken.js")];
    console.log(JSON.stringify(await Promise.all(failures.map((failure) => failure.catch(describeError)))));
    await vite.close();`,
    );
    const [fs, esbuild, vite] = JSON.parse((await exec(argv, { cwd: dir })).stdout);
    assertEquals([fs.code, fs.syscall, fs.path], ["ENOENT", "open", "missing"]);
    assertEquals([esbuild.errors[0].file, esbuild.errors[0].line], ["broken.js", 2]);
    assertEquals([basename(vite.file), vite.line], ["broken.js", 2]);
    assertStringIncludes(vite.frame, "let b = ;");
  },
);
