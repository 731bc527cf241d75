// What a real command-line tool needs of ./output.

import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { symlinkSync } from "node:fs";
import { canPrompt, createLogger, describeError, resolveMode } from "../../src/output/mod.ts";
import { codeBlocks } from "../support/docs.ts";
import {
  eventually,
  exec,
  fromRoot,
  IS_LINUX,
  NODE,
  onTerminal,
  start,
  testInFolder,
  writeFile,
} from "../support/processes.ts";

function logged(format, ...args) {
  const records = [];
  createLogger({ format, write: (record) => records.push(record) }).error(...args);
  assertEquals(records.length, 1);
  return records[0];
}

const failure = (fields, cause) => Object.assign(new Error("No target", { cause }), fields);

Deno.test("an error that the tool expected has no stack, and a person gets only advice", () => {
  const error = failure({ exitCode: 2, hint: "Pass --target" }, new Error("No file"));
  assertMatch(
    logged("text", error),
    /^No target\n {2}hint: Pass --target\n {2}Caused by: No file$/,
  );
  assertMatch(logged("text", failure({ exitCode: 2 })), /^No target$/);
  assertMatch(
    logged("text", "Stopped", { error: failure({ exitCode: 2 }) }),
    /Stopped\n {2}No target$/,
  );
  const { stack, file, hint, cause } = JSON.parse(logged("json", error)).error;
  assertEquals([stack, file, hint, cause.stack], [null, null, "Pass --target", null]);
});

Deno.test("a failure under using keeps its cause and the error of the clean-up", () => {
  try {
    using _ = { [Symbol.dispose]: () => JSON.parse("cannot close") };
    throw new Error("No target");
  } catch (error) {
    const { cause, errors } = describeError(error);
    assertEquals([cause.message, errors.map(({ name }) => name)], ["No target", ["SyntaxError"]]);
    assertMatch(logged("text", error), /Caused by: Error: No target[^]*Caused by: SyntaxError/);
  }
});

Deno.test("a bug and a failed child process keep their stacks", () => {
  class LikeZx extends Error {
    get exitCode() {
      return 1;
    }
  }
  const errors = [
    new TypeError("a bug"),
    failure({ exitCode: "2" }),
    failure({ exitCode: 1, stdio: [], escapedCommand: "false" }),
    failure({ exitCode: 1, stderr: "" }),
    new LikeZx("failed"),
  ];
  for (const error of errors) assertStringIncludes(logged("text", error), "tool_test.ts");
});

Deno.test("an error keeps its short lists of text and numbers, and no other", () => {
  const described = describeError(failure({
    choices: ["\x1b[1mdev\x1b[0m", "prod"],
    ports: [80, 443],
    requests: [{ authorization: "secret" }],
    nested: [["secret"]],
    long: Array(101).fill("a"),
  }));
  const { choices, ports, requests, nested, long } = described;
  assertEquals([choices, ports], [["dev", "prod"], [80, 443]]);
  assertEquals([requests, nested, long], [undefined, undefined, undefined]);
  assertStringIncludes(logged("text", failure({ choices: ["a", "b"] })), "choices: a, b");
});

Deno.test("the fields after a huge one stay", () => {
  const rows = Array.from({ length: 50_000 }, (_, id) => ({ id, name: "row" }));
  const many = Object.fromEntries(rows.slice(0, 40).map(({ id }) => [id, "x".repeat(20_000)]));
  const crowd = new AggregateError(rows.slice(0, 2000).map(() => new Error("part")), "many");
  for (const [message, fields] of [["a", { rows }], ["a", many], [crowd, {}], ["a", { crowd }]]) {
    const text = logged("json", message, { ...fields, inner: { rows, id: 7 }, file: "a.ts" });
    const { truncated, inner, file } = JSON.parse(text);
    assertEquals([truncated, inner.id, file], [true, 7, "a.ts"]);
    assert(text.length <= 256_000);
  }
});

Deno.test("resolveMode() and canPrompt() look only at what they are given", () => {
  const modeFor = (options) => {
    const { format, interactive, color } = resolveMode(options);
    assertEquals(canPrompt(options), interactive);
    return [format, interactive, color];
  };
  assertEquals(modeFor({ env: {} }), ["text", false, false]);
  assertEquals(modeFor({ env: {}, terminal: true }), ["text", true, true]);
  assertEquals(modeFor({ env: { CI: "1", NO_COLOR: "1" }, terminal: true }), [
    "text",
    false,
    false,
  ]);
  assertEquals(modeFor({ env: { CLAUDECODE: "1" }, terminal: true }), ["json", false, false]);
  assertEquals(modeFor({ env: {}, ancestors: [["codex"]] }), ["json", false, false]);
});

testInFolder("the recipe asks a person, and tells an agent the flag", async (dir) => {
  symlinkSync(fromRoot("node_modules"), `${dir}/node_modules`);
  const code = codeBlocks("docs/recipes.md", "js").find((block) => block.includes("commander"))
    .replace("is-ai-agent/output", NODE.url("src/output/mod"));
  const argv = [...NODE.argv, writeFile(dir, "deploy.mjs", code)];
  const env = { GEMINI_CLI: "1" };
  const told = await exec(onTerminal(argv), { env });
  const { message, stack, choices } = JSON.parse(told.stdout).error;
  assertEquals([told.code, message, stack, choices], [2, "--target is missing", null, [
    "dev",
    "prod",
  ]]);
  assertMatch(
    JSON.parse((await exec([...argv, "--target=x"], { env })).stderr).message,
    /dev, prod/,
  );
  assertEquals((await exec([...argv, "--help"], { env })).code, 0);

  const { child, seen, done } = start(
    onTerminal(["sh", "-c", 'stty cols 80 rows 24; exec "$@"', "-", ...argv]),
    {
      env: { IS_AI_AGENT: "0", NO_COLOR: "1" },
      keepStdin: true,
    },
  );
  await eventually(() => seen.stdout.replace(/\s|\u2502/g, "").includes("prod"));
  const keyboard = child.stdin.getWriter();
  await keyboard.write(Uint8Array.of(13));
  assertMatch((await done).stdout, /Deployed target=dev/);
  await keyboard.close();
}, { ignore: !IS_LINUX });
