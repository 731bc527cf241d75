import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { AGENT_ENV_VARS, AGENTS } from "../../mod.ts";
import { nearMisses } from "../../src/cli/near_misses.ts";
import { redact } from "../../src/cli/redact.ts";
import { detect } from "../../src/core/detect.ts";
import { anyEnv, CAPTURES, checkProperty, TRACEPARENT } from "../support/cases.ts";
import { exec, NODE, testOnRuntimes } from "../support/processes.ts";
import fc from "fast-check";

const reasonsFor = (env) => nearMisses((name) => env[name]).map(({ reason }) => reason);

testOnRuntimes("explain shows the winner, the losers and the near misses", async ({ cli }) => {
  const env = { CLAUDECODE: "1", CODEX_CI: "1", KILO: "true", AGENT: "build-01" };
  const { code, stdout } = await exec([...cli, "explain"], { env });
  assertEquals(code, 0);
  assertMatch(stdout, /CLAUDECODE=1 -> claude-code \(won\)\n {2}env CODEX_CI=1 -> codex\n/);
  assertStringIncludes(stdout, 'KILO is "true", must be "1"');
  assertStringIncludes(stdout, 'AGENT is "bu… (8 characters)", which names no known agent');
  assertStringIncludes(stdout, "IS_AI_AGENT=0");
});

Deno.test("explain has detection's status, and shows what the override hides", async () => {
  const env = { IS_AI_AGENT: "0", CRUSH: "1", TERM_PROGRAM: "WarpTerminal" };
  const { code, stdout } = await exec([...NODE.cli, "explain", "-o", "json"], { env });
  const { detected, switched_off, signals, classification } = JSON.parse(stdout);
  assertEquals([code, detected, switched_off, classification.type], [1, false, true, "hybrid"]);
  assertEquals(signals, [
    { id: "crush", signal: { type: "env", name: "CRUSH", value: "1" }, won: false },
  ]);
});

Deno.test("explain leaks no secret, session id, prompt or path", async () => {
  const secret = "0123-private-4567";
  const sessions = AGENTS.flatMap(({ sessionVariables }) => sessionVariables);
  const env = {
    ...CAPTURES.find(({ name }) => name === "claude-code shell-tool 1").env,
    ...Object.fromEntries(
      [...sessions, "CODEX_SESSION_ID", "REPL_ID"].map((name) => [name, secret]),
    ),
    PS1: `${secret} ###PS1JSON###`,
    PROMPT_COMMAND: `${secret} ###PS1JSON###`,
    REPLIT_SESSION: `agent-${secret}`,
    DROID_PROJECT_DIR: `/home/${secret}`,
    MY_TOKEN: secret,
    TRACEPARENT,
  };
  for (const format of ["text", "json"]) {
    const { stdout } = await exec([...NODE.cli, "explain", "-o", format], { env });
    assertStringIncludes(stdout, "openhands");
    for (const leak of ["private", "placeholder-secret", "TOKEN", TRACEPARENT]) {
      assert(!stdout.includes(leak), leak);
    }
  }
});

Deno.test("a near miss gives its reason, and an ordinary shell has none", () => {
  assertEquals(reasonsFor({ PS1: "$ ", USER: "me", HOME: "/home/me", PAGER: "less" }), []);
  const env = {
    IS_AI_AGENT: "maybe",
    AI_AGENT: "off",
    GROK_SESSION_ID: " ",
    CLAUDECODE: "",
    AGENT_CONTEXT_OUT: "fifo",
  };
  assertEquals(reasonsFor(env), [
    'IS_AI_AGENT is "m… (5 characters)", must be a true or false value',
    'AI_AGENT is "off", which is skipped and switches nothing off',
    'CLAUDECODE is "", must not be empty',
    'GROK_SESSION_ID is " ", must not be blank',
    "AGENT_CONTEXT_OUT is set, but AGENT_DISPLAY_OUT must not be empty",
  ]);
});

Deno.test("list shows every agent, with its markers and their evidence", async () => {
  const { stdout } = await exec([...NODE.cli, "list"]);
  for (const { id } of AGENTS) assertStringIncludes(stdout, `\n${id} `);
  assertMatch(stdout, /kilo-code +Kilo Code +captured +KILO=1\n/);
  const listed = JSON.parse((await exec([...NODE.cli, "list", "-o", "json"])).stdout);
  assertEquals(listed.find(({ id }) => id === "amp"), {
    id: "amp",
    name: "Amp",
    aliases: [],
    markers: [{
      variable: "AMP_CURRENT_THREAD_ID",
      rule: "AMP_CURRENT_THREAD_ID",
      evidence: "vendor",
    }],
    file: null,
    programs: ["amp"],
    session_variables: ["AMP_CURRENT_THREAD_ID", "AGENT_THREAD_ID"],
  });
});

testOnRuntimes("env prints an env file, without a value that has a line break", async ({ cli }) => {
  const envOf = (env, ...args) => exec([...cli, "env", ...args], { env });
  assertEquals((await envOf({ PI_SESSION_ID: "a b" })).stdout, "AI_AGENT=pi\nPI_SESSION_ID=a b\n");
  const broken = { PI_SESSION_ID: "a\nLD_PRELOAD=x" };
  const { stdout, stderr } = await envOf(broken);
  assertEquals(stdout, "AI_AGENT=pi\n");
  assertStringIncludes(stderr, "PI_SESSION_ID is left out");
  assertEquals(JSON.parse((await envOf(broken, "-ojson")).stdout), { AI_AGENT: "pi", ...broken });
  assertEquals(await envOf({}), { code: 0, signal: null, stdout: "", stderr: "" });
  assertEquals((await envOf({}, "--names")).stdout, `${AGENT_ENV_VARS.join("\n")}\n`);
});

Deno.test("white space around a value is named as the near miss", () => {
  assertMatch(
    reasonsFor({ KILO: "1 " })[0],
    /^KILO is .*, must be "1", with no white space around it$/,
  );
});

Deno.test("only what is known to be harmless is shown in full", () => {
  const harmless = [
    "",
    " ",
    "1 ",
    "Off",
    "agent-exec",
    "head -n 10000 | cat",
    "Claude_Code",
    "goose@1.2.3",
    "claude-code_2-1-358_agent",
  ];
  assertEquals(harmless.map(redact), harmless);
  const others = {
    "ab": "… (2 characters)",
    "😀😀😀": "😀… (3 characters)",
    "xxxxSECRET": "xxx… (10 characters)",
    "codex/SECRET": "code… (12 characters)",
    "codex_123456": "code… (12 characters)",
    "codex@1.2.3-SECRET": "code… (18 characters)",
    "https://bot:SECRET@ci.example/x": "http… (31 characters)",
  };
  assertEquals(Object.keys(others).map(redact), Object.values(others));
});

Deno.test("a secret in any variable is in neither format of explain", async () => {
  const secrets = fc.oneof(
    fc.stringMatching(/^[A-Z][a-zA-Z\d]{9,30}$/),
    fc.stringMatching(/^\d{10}$/),
  );
  const forms = [
    "%",
    "codex/%",
    "claude-code_2-1-358_%",
    "pi@%",
    "1.2.%",
    "1.2.3-%",
    "agent-%",
    "true %",
    "###PS1JSON### AmazonQ-For-CLI %",
    "https://bot:%@ci.example/x",
  ];
  const run = fc.asyncProperty(
    secrets,
    fc.subarray(AGENT_ENV_VARS),
    fc.constantFrom(...forms),
    async (secret, names, form) => {
      for (const chosen of [AGENT_ENV_VARS, names]) {
        const env = Object.fromEntries(chosen.map((name) => [name, form.replace("%", secret)]));
        for (const args of [["-o", "text"], ["-o", "json", "--caller"]]) {
          const { stdout, stderr } = await exec([...NODE.cli, "explain", ...args], { env });
          assertMatch(stdout, /IS_AI_AGENT=0 switches/);
          assert(!(stdout + stderr).includes(secret.slice(4)), stdout);
        }
      }
    },
  );
  const examples = forms.map((
    form,
  ) => ["9081726354", ["CODEX_CI", "CODEX_VERSION", "AGENT"], form]);
  await fc.assert(run, { seed: 20261225, numRuns: 20, examples });
});

Deno.test("explain says why a marker does not show the caller", async () => {
  const env = { AGENT: "zed", OPENCLAW_SHELL: "tui-local", AI_AGENT: "openclaw" };
  const { stdout } = await exec([...NODE.cli, "explain"], { env });
  assertMatch(
    stdout,
    /AI_AGENT=openclaw -> openclaw: OPENCLAW_SHELL is a person's sign\n +env AGENT=zed -> zed: weak/,
  );
  const { discounted } = JSON.parse(
    (await exec([...NODE.cli, "explain", "-ojson"], { env })).stdout,
  );
  assertEquals(discounted.slice(0, 2).map(({ id, reason }) => [id, reason]), [[
    "openclaw",
    "person",
  ], ["zed", "weak"]]);
});

Deno.test("--ignore-override keeps a guard on", async () => {
  const env = { IS_AI_AGENT: "0", CRUSH: "1" };
  const outputs = {
    "-o": /^crush\n$/,
    env: /^AI_AGENT=crush\n$/,
    explain: /^Crush .*\n\n[^]*\(won\)/,
  };
  for (const [word, output] of Object.entries(outputs)) {
    const { code, stdout } = await exec([...NODE.cli, word, "--ignore-override"], { env });
    assertEquals(code, 0);
    assertMatch(stdout, output);
  }
});

Deno.test("a port that reads only list's fields gives detect()'s answer", async () => {
  const agents = JSON.parse((await exec([...NODE.cli, "list", "-o", "json"])).stdout);
  function passes(
    env,
    { variable, equals, contains = "", starts_with = "", not_blank, trimmed, and = [] },
  ) {
    const value = (trimmed ? env[variable]?.trim() : env[variable]) ?? "";
    return !!(not_blank ? value.trim() : value) && value === (equals ?? value) &&
      value.includes(contains) &&
      value.startsWith(starts_with) && and.every((other) => passes(env, other));
  }
  checkProperty(anyEnv, ({ AI_AGENT: _, AGENT: __, IS_AI_AGENT: ___, ...env }) => {
    const [{ agent } = {}] = agents
      .flatMap((agent) =>
        agent.markers.filter((it) => passes(env, it)).map(({ rank = 99 }) => ({ agent, rank }))
      )
      .sort((one, other) => one.rank - other.rank);
    assertEquals(env[agent?.becomes?.variable] ? agent.becomes.id : agent?.id, detect({ env })?.id);
  });
  assertEquals(agents.find(({ id }) => id === "claude-code").becomes, {
    id: "cowork",
    variable: "CLAUDE_CODE_IS_COWORK",
  });
});
