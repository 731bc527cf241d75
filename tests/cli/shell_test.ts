// The shell version against detect(). More shells can follow the file's name: `-- zsh "busybox sh"`.

import { assertEquals, assertMatch } from "@std/assert";
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { IS_WINDOWS, shellLine, which, writeFile } from "../../scripts/support/project.ts";
import { formatAnswer } from "../../src/cli/answer.ts";
import { detect } from "../../src/core/detect.ts";
import { AGENT_ENV_VARS, AGENTS } from "../../mod.ts";
import { attempt } from "../../src/util/errors.ts";
import { anyEnv, CALLER_CASES, CASES, envFor, TRACEPARENT } from "../support/cases.ts";
import { exec, execWithClosedStdout, IS_LINUX, NODE, testInFolder } from "../support/processes.ts";
import fc from "fast-check";

const isInstalled = (shell) => !!attempt(() => which(shell));
const SHELLS = ["dash", "bash"].filter((shell) => !IS_WINDOWS && isInstalled(shell)).concat(
  Deno.args,
)
  .map((line) => line.split(" ")).map(([program, ...args]) => [which(program), ...args]);
const [SCRIPT, FUNCTION] = await Promise.all(
  [[], ["--function"]].map(async (flags) => (await exec([...NODE.cli, "shell", ...flags])).stdout),
);

const nasty = fc.string({
  unit: fc.constantFrom(
    "'",
    '"',
    "$(touch pwned)",
    "`touch pwned`",
    "*",
    "?",
    "[a]",
    "\\",
    "\n",
    "\r",
    "\t",
    "\b",
    " ",
    "\u00a0",
    "\ufeff",
    "\u2028",
    "\x1b",
    "\x9b",
    "%s",
    "-n",
    "!",
    "=",
    ",",
    "é",
    "😀",
    "x".repeat(70),
  ),
});
const space = fc.string({
  unit: fc.constantFrom(" ", "\n", "\t", "\u3000", "\u00a0"),
  maxLength: 3,
});
const word = fc.mixedCase(
  fc.constantFrom(
    "1",
    "true",
    "yes",
    "on",
    "0",
    "false",
    "no",
    "off",
    "cursor_cli",
    "\u212ailo",
    ...AGENTS.flatMap(({ id, aliases }) => [id, ...aliases]),
  ),
);
const padded = fc.tuple(
  space,
  word,
  fc.oneof(
    space,
    fc.tuple(fc.constantFrom("_", "@", "/", "-", "_x_"), nasty).map((parts) => parts.join("")),
  ),
).map((parts) => parts.join(""));
const trace = fc.constantFrom(
  TRACEPARENT,
  `${TRACEPARENT}-`,
  `${TRACEPARENT}-x`,
  `01${TRACEPARENT.slice(2)}-x`,
  `ff${TRACEPARENT.slice(2)}`,
  `${TRACEPARENT}\n`,
  TRACEPARENT.toUpperCase(),
  `00-${"0".repeat(32)}${TRACEPARENT.slice(35)}`,
  `${TRACEPARENT.slice(0, 36)}${"0".repeat(16)}-01`,
);
const generated = fc.tuple(
  fc.oneof(anyEnv, fc.constant({})),
  fc.dictionary(fc.constantFrom(...AGENT_ENV_VARS), fc.oneof(nasty, space), { maxKeys: 4 }),
  fc.dictionary(fc.constantFrom("AI_AGENT", "AGENT", "IS_AI_AGENT"), padded, { maxKeys: 2 }),
  fc.record({ TRACEPARENT: trace }, { requiredKeys: [] }),
).map((parts) => Object.assign({}, ...parts));
// Each marker that tests its value, with something before it and after it.
const nearlyMarked = AGENTS.flatMap(({ markers }) => markers).filter((marker) =>
  marker.equals ?? marker.contains ?? marker.startsWith
)
  .flatMap((marker) =>
    ["x$&", "$& "].map((form) => ({
      ...envFor(marker),
      [marker.variable]: envFor(marker)[marker.variable].replace(/.+/, form),
    }))
  );
const ENVS = [
  ...new Map([...CASES, ...CALLER_CASES].map(({ env }) => [JSON.stringify(env), env])).values(),
  { AGENT: "\u212aimi" },
  ...nearlyMarked,
  ...fc.sample(generated, { seed: 20261225, numRuns: 300 }),
]
  .filter((env) =>
    Object.values(env).every((value) => value.isWellFormed() && !value.includes("\0"))
  );

function outcomeOf([file, ...args], env, cwd) {
  const { code, stdout, stderr } = new Deno.Command(file, { args, env, cwd, clearEnv: true })
    .outputSync();
  return [
    code,
    ...[stdout, stderr].map((bytes) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes)),
  ];
}

for (const shell of SHELLS) {
  const name = basename(shell[0]);

  testInFolder(`the script gives detect()'s answer in every format (${name})`, (dir) => {
    const script = writeFile(dir, "is-ai-agent", SCRIPT);
    ENVS.forEach((given, index) => {
      // These two drop an inherited PS1.
      const { PS1: _, ...withoutPrompt } = given;
      const env = ["bash", "zsh"].includes(name) ? withoutPrompt : given;
      for (const format of [undefined, ["id", "name", "text"][index % 3], "json"]) {
        const ignoreOverride = !!format && index % 5 === 0;
        const args = [
          ...format ? ["-o", format] : [],
          ...ignoreOverride ? ["--ignore-override"] : [],
        ];
        const agent = detect({ env, ignoreOverride });
        const PATH = format === "text" || format === "json" ? "/usr/bin:/bin" : "";
        assertEquals(
          outcomeOf([...shell, script, ...args], { ...env, PATH, LANG: "C.UTF-8" }, dir),
          [agent ? 0 : 1, format ? formatAnswer(agent, format) : "", ""],
          `${args} ${JSON.stringify(env)}`,
        );
      }
    });
    assertEquals(readdirSync(dir), ["is-ai-agent"]);
  });

  testInFolder(
    `the script reads flags as the command does, and finds Devin's file (${name})`,
    (dir) => {
      const run = (args, env = { CRUSH: "1" }, text = SCRIPT) =>
        outcomeOf([...shell, writeFile(dir, "s", text), ...args], { PATH: "", ...env });
      for (
        const line of ["-o", "-oid", "-o=id", "--output id", "--output=id", "-o --ignore-override"]
      ) {
        assertEquals(run(line.split(" ")), [0, "crush\n", ""], line);
      }
      const mistakes = {
        "--caller": /needs the full command/,
        explain: /needs the full command/,
        "--nope": /unknown flag "--nope"/,
        "-o=": /unknown format/,
        "\x1b[2J": /unknown flag "…"/,
      };
      for (const [arg, message] of Object.entries(mistakes)) {
        const [code, stdout, stderr] = run([arg]);
        assertEquals([code, stdout], [2, ""]);
        assertMatch(stderr, message);
      }
      const withFile = SCRIPT.replaceAll("/opt/.devin", dir);
      const devin = {
        ...detect({ env: {}, fileExists: () => true }),
        signal: { type: "file", path: dir },
      };
      for (const format of ["text", "json"]) {
        assertEquals(run(["-o", format], {}, withFile), [0, formatAnswer(devin, format), ""]);
      }
      assertEquals([run([], {}, withFile)[0], run([], { IS_AI_AGENT: "0" }, withFile)[0]], [0, 1]);
    },
  );

  testInFolder(`the function works under set -eu, and changes nothing (${name})`, (dir) => {
    const state =
      "{ set +o; set; trap; } | grep -vE '^(_|BASH_.*|PIPESTATUS|pipestatus|RANDOM|SECONDS|LINENO|EPOCH.*)='";
    const code = `set -eu; . ${writeFile(dir, "function.sh", FUNCTION)}; IFS=e; ${state} > before
      is_ai_agent -o name; is_ai_agent --nope 2> /dev/null || echo "status $?"; ${state} > after
      (unset CRUSH; is_ai_agent || echo "status $?"); command -v ia_fail || cmp before after`;
    assertEquals(outcomeOf([...shell, "-c", code], { CRUSH: "1", PATH: "/usr/bin:/bin" }, dir), [
      0,
      "Crush\nstatus 2\nstatus 1\n",
      "",
    ]);
  });
}

testInFolder(
  "the script says what it is, and keeps the command's status when output is lost",
  async (dir) => {
    assertMatch(SCRIPT, /^#!\/bin\/sh\n# is-ai-agent \d+\.\d+\.\d+ .*\n.*`is-ai-agent shell`/);
    assertEquals(/\beval\b/.test(SCRIPT), false);
    const argv = ["sh", writeFile(dir, "s", SCRIPT), "-o", "json"];
    assertEquals(await execWithClosedStdout(argv), "status 1\n");
    assertEquals((await exec(["sh", "-c", `${shellLine(argv)} > /dev/full`])).code, 2);
  },
  { ignore: !IS_LINUX },
);

testInFolder("both forms pass ShellCheck", async (dir) => {
  const { code, stdout } = await exec([
    "shellcheck",
    writeFile(dir, "script", SCRIPT),
    writeFile(dir, "function", FUNCTION),
  ], { env: { LANG: "C.UTF-8" } });
  assertEquals([stdout, code], ["", 0]);
}, { ignore: !isInstalled("shellcheck") });
