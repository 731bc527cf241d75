import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { AGENT_ENV_VARS } from "../../mod.ts";
import { formatAnswer } from "../../src/cli/answer.ts";
import { NAMED_COMMANDS, parseArgs } from "../../src/cli/args.ts";
import { TRACE_ID, TRACEPARENT } from "../support/cases.ts";
import {
  exec,
  execWithClosedStdout,
  fromRoot,
  IS_LINUX,
  IS_WINDOWS,
  NODE,
  onTerminal,
  PATHS,
  shellLine,
  testInFolder,
  testOnRuntimes,
  writeFile,
} from "../support/processes.ts";

const CLAUDE = { env: { CLAUDECODE: "1" } };
const brief = ({ code, stdout, stderr }) => [code, stdout, stderr];
const onDeno = (flags, ...args) => [PATHS.deno, "run", ...flags, fromRoot("cli.ts"), ...args];

testOnRuntimes("the command answers in each format, with the same status", async ({ cli }) => {
  const env = { CODEX_THREAD_ID: "t", TRACEPARENT };
  const none = '{"detected":false,"id":null,"name":null,"signal":null,"session_id":null,' +
    '"trace_id":null,"traceparent":null}\n';
  const found = '{"detected":true,"id":"codex","name":"OpenAI Codex","signal":{"type":"env",' +
    `"name":"CODEX_THREAD_ID","value":"t"},"session_id":"t","trace_id":"${TRACE_ID}",` +
    `"traceparent":"${TRACEPARENT}"}\n`;
  const formats = [
    [[], "", ""],
    [["-o"], "codex\n", ""],
    [["-o", "id"], "codex\n", ""],
    [["-o", "name"], "OpenAI Codex\n", ""],
    [
      ["-o", "text"],
      "OpenAI Codex (codex) detected via env CODEX_THREAD_ID=t\n",
      "no AI agent detected\n",
    ],
    [["-o", "json"], found, none],
  ];
  for (const [args, withAgent, without] of formats) {
    assertEquals(brief(await exec([...cli, ...args], { env })), [0, withAgent, ""]);
    assertEquals(brief(await exec([...cli, ...args])), [1, without, ""]);
  }
});

Deno.test("every spelling of -o is the same", () => {
  for (
    const line of ["-o json", "-ojson", "-o=json", "--output json", "--output=json", "-pojson"]
  ) {
    const { flags, problem } = parseArgs(line.split(" "));
    assertEquals([flags.get("output"), problem], ["json", undefined], line);
  }
  assertEquals([...parseArgs(["-o", "-p"]).flags], [["output", ""], ["caller", ""]]);
  assertEquals(parseArgs(["-o", "json", "explain"]).command, "explain");
});

Deno.test("help is another way to say --help", () => {
  assertEquals(parseArgs(["help"]), parseArgs(["--help"]));
  assertEquals(parseArgs(["help", "run"]), parseArgs(["run", "--help"]));
});

Deno.test("a mistake in the arguments is named, with the valid choices", () => {
  const mistakes = {
    "--jsn": /"--jsn".*--output/,
    "--json": /"--json"\. Use -o json$/,
    "status --json": /"--json"\. Use -o json$/,
    "help explian": /"explian"/,
    "-px": /"-px".*--caller/,
    "--processes": /unknown flag "--processes".*--caller/,
    "-o yaml": /"yaml".*id, name, text, json/,
    "--output=": /"".*id, name/,
    "explian": /"explian".*explain, list/,
    "-- word": /"word"/,
    "--help=1": /--help takes no value/,
    "--names": /"--names"/,
    "list -o id": /"id".*text, json/,
    "list extra": /"extra"/,
    "__proto__": /"__proto__"/,
    "--constructor": /"--constructor"/,
    "run --port -- vite": /--port needs a value/,
  };
  for (const [line, message] of Object.entries(mistakes)) {
    assertMatch(parseArgs(line.split(" ")).problem, message);
  }
});

testOnRuntimes("a mistake is exit 2, with nothing on stdout", async ({ cli }) => {
  const { code, stdout, stderr } = await exec([...cli, "-o", "\x1b[2Jx"], CLAUDE);
  assertEquals([code, stdout], [2, ""]);
  assertMatch(stderr, /^is-ai-agent: unknown format "\\u001b\[2Jx".*\n$/);
});

testOnRuntimes("--help has examples and exit statuses", async ({ cli }) => {
  const { code, stdout } = await exec([...cli, "--help"]);
  assertEquals(code, 0);
  assertMatch(stdout, /Examples:[^]*Exit status:/);
});

testOnRuntimes("text is one safe line, and JSON keeps the value", async ({ cli }) => {
  const env = { CRUSH: `a\nb\x1b[31m\x9b\u2028${"😀".repeat(5000)}` };
  const text = await exec([...cli, "-o", "text"], { env });
  const value = `a\\nb\\u001b[31m\\u009b\\u2028${"😀".repeat(190)}…`;
  assertEquals(text.stdout, `Crush (crush) detected via env CRUSH=${value}\n`);
  const { stdout } = await exec([...cli, "-o", "json"], { env });
  assertEquals(JSON.parse(stdout).signal.value, env.CRUSH);
  assert(!stdout.includes("\x9b"));
});

Deno.test("text names a file signal", () => {
  const devin = { id: "devin", name: "Devin", signal: { type: "file", path: "/opt/.devin" } };
  assertEquals(formatAnswer(devin, "text"), "Devin (devin) detected via file /opt/.devin\n");
});

testOnRuntimes("a marker that is not UTF-8 still counts", async ({ cli }) => {
  const line = `CRUSH="$(printf 'a\\377')" ${shellLine(cli)} -o`;
  assertEquals(brief(await exec(["sh", "-c", line])), [0, "crush\n", ""]);
}, { ignore: IS_WINDOWS });

testOnRuntimes("a closed pipe changes nothing", async ({ cli }) => {
  assertEquals(await execWithClosedStdout([...cli, "-o", "json"], CLAUDE), "status 0\n");
  assertEquals(await execWithClosedStdout([...cli, "-o", "json"]), "status 1\n");
}, { ignore: IS_WINDOWS });

testOnRuntimes("output that is lost to a full disk is exit 2", async ({ cli }) => {
  const { code, stderr } = await exec(["sh", "-c", `${shellLine(cli)} -o json > /dev/full`]);
  assertEquals(code, 2);
  assertMatch(stderr, /no space left/i);
}, { ignore: !IS_LINUX });

Deno.test("under Deno, a denied environment is exit 2 unless the answer is certain", async () => {
  const denied = await exec(onDeno([], "-o", "json"), CLAUDE);
  assertEquals([denied.code, denied.stdout], [2, ""]);
  assertStringIncludes(denied.stderr, "--allow-env");
  const statusWith = async (flags, options) => (await exec(onDeno(flags), options)).code;
  assertEquals(await statusWith(["--allow-env=A,CLAUDECODE"], CLAUDE), 0);
  assertEquals(await statusWith(["--allow-env=A,CLAUDECODE"]), 2);
  assertEquals(await statusWith(["--allow-env", "--deny-env=CLAUDECODE"], CLAUDE), 2);
  assertEquals(await statusWith(["--allow-env=IS_AI_AGENT"], { env: { IS_AI_AGENT: "0" } }), 1);
  assertEquals(await statusWith([`--allow-env=${AGENT_ENV_VARS}`]), 1);
});

testInFolder("under Deno with no permissions, nothing prompts on a terminal", async (dir) => {
  const library = writeFile(
    dir,
    "main.ts",
    `import { classify, detect } from "${fromRoot("mod.ts")}";
     import { detectAncestors } from "${fromRoot("src/ancestors/mod.ts")}";
     import { canPrompt, createLogger } from "${fromRoot("src/output/mod.ts")}";
     createLogger().error(new Error("x"));
     console.log(JSON.stringify([detect(), classify(), detectAncestors(), canPrompt()]));`,
  );
  const runs = [
    [[PATHS.deno, "run", library], 0, "[null,null,[],true]"],
    [[PATHS.deno, "run", "--allow-read", "--allow-env=A", library], 0, "[null,null,[],true]"],
    [onDeno([], "-p"), 2, "--allow-env"],
    [onDeno([], "explain"), 2, "needs --allow-all"],
    [onDeno([], "status"), 2, "--allow-all"],
  ];
  for (const [argv, code, expected] of runs) {
    const result = await exec(onTerminal(argv), CLAUDE);
    assertEquals(result.code, code);
    assertStringIncludes(result.stdout, expected);
    assert(!result.stdout.includes("Deno requests"), result.stdout);
  }
}, { ignore: !IS_LINUX });

Deno.test("each command has its own help, which names each of its flags", async () => {
  for (const command of NAMED_COMMANDS) {
    const { code, stdout } = await exec([...NODE.cli, command, "--help"]);
    assertEquals([code, stdout.split(/\s/, 3).join(" ")], [0, `Usage: is-ai-agent ${command}`]);
    const { stderr } = await exec([...NODE.cli, command, "--no-such-flag"]);
    const flags = stderr.split("Valid flags")[1].match(/--(?!help|version|output)[\w-]+/g) ?? [];
    assertEquals(flags.filter((flag) => !stdout.includes(flag)), [], command);
  }
});
