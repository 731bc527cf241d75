import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { shellLine, writeFile } from "../../scripts/support/project.ts";
import { detectCaller } from "../../src/ancestors/mod.ts";
import { hidesAgent } from "../../src/ancestors/enclosures.ts";
import { judgeCaller } from "../../src/ancestors/judge_caller.ts";
import { agentEnv, agentHeaders } from "../../src/core/carry.ts";
import { identifyAncestors } from "../../src/ancestors/identify.ts";
import { AGENTS } from "../../src/core/catalogue.ts";
import { AGENT_ENV_VARS } from "../../src/core/generated_ids.ts";
import { isInteractiveShell } from "../../src/ancestors/shells.ts";
import { isTrue } from "../../src/core/engine.ts";
import { walkProcessTree } from "../../src/system/processes/walk.ts";
import {
  anyEnv,
  CALLER_CASES,
  CAPTURES,
  checkProperty,
  TRACE_ID,
  TRACEPARENT,
} from "../support/cases.ts";
import { fakeAgent } from "../support/fake_agent.ts";
import { exec, IS_LINUX, onTerminal, testOnRuntimes } from "../support/processes.ts";
import fc from "fast-check";

for (const { name, expect, ...given } of CALLER_CASES) {
  Deno.test(`detectCaller() answers the case: ${name}`, () => {
    const caller = detectCaller(given) ?? { id: null };
    const { oneOf, ...keys } = expect;
    if (oneOf) assert(oneOf.includes(caller.id), caller.id);
    for (const key of Object.keys(keys)) assertEquals(caller[key], keys[key], key);
  });
}

Deno.test("detectCaller() names the inner agent of every capture, and no person", () => {
  const captures = CAPTURES.filter(({ ancestors, env }) =>
    ancestors && env.OPENCLAW_SHELL !== "tui-local"
  );
  for (const { name, env, ancestors, terminal, expect } of captures) {
    const caller = detectCaller({ env, ancestors, terminal });
    const chain = caller ? [caller.id, ...caller.outer] : [];
    // An editor's own agent has no process.
    const expected = expect.ancestors?.length ? expect.ancestors : [expect.caller];
    assertEquals(chain, expect.caller === null ? [] : expected, name);
  }
});

Deno.test("a caller has its keys in order, and can be carried", () => {
  const caller = detectCaller({
    env: { AGENT_SESSION_ID: "s", TRACEPARENT },
    ancestors: [["goose", "--key=secret"]],
  });
  assertEquals(
    Object.entries(caller),
    Object.entries({
      id: "goose",
      name: "Goose",
      signal: { type: "process", name: "goose" },
      sessionId: "s",
      traceId: TRACE_ID,
      traceparent: TRACEPARENT,
      pid: null,
      version: null,
      attended: null,
      outer: [],
      surface: null,
    }),
  );
  assertEquals(agentEnv(caller), { AI_AGENT: "goose", AGENT_SESSION_ID: "s", TRACEPARENT });
  assertEquals(agentHeaders(caller)["x-ai-agent-session"], "s");
});

Deno.test("ignoreOverride shows the caller that IS_AI_AGENT hides", () => {
  assertEquals(
    detectCaller({ env: { IS_AI_AGENT: "0" }, ancestors: [["cn"]], ignoreOverride: true }).id,
    "continue",
  );
});

Deno.test("a marker is stale only in a whole tree that lacks the agent's pid", () => {
  const env = { QWEN_CODE: "1", QWEN_CODE_LAUNCHER_PID: "7" };
  const idWith = (pid, isWhole) => {
    const processes = [{ pid, argv: ["node", "/src/fork/main.js"] }, { pid: 1, argv: ["-zsh"] }];
    return judgeCaller({ env }, {
      hasTerminal: () => true,
      readTree: () => ({ processes, isWhole }),
    })
      .caller?.id;
  };
  assertEquals([idWith(8, true), idWith(8, false), idWith(7, true)], [
    undefined,
    "qwen-code",
    "qwen-code",
  ]);
});

const callerIn = (env, tree, terminal = false) =>
  judgeCaller({ env }, {
    hasTerminal: () => terminal,
    readTree: () => ({ isWhole: true, ...tree }),
  }).caller;

Deno.test("the ancestor that a pid variable names is that agent, but not in a sandbox", () => {
  const env = { CLAUDECODE: "1", CLAUDE_PID: "7", CODEX_THREAD_ID: "t" };
  const own = { pid: 7, argv: ["/opt/any-name"] };
  const { id, pid, outer } = callerIn(env, { processes: [own, { pid: 5, argv: ["codex"] }] });
  assertEquals([id, pid, outer], ["claude-code", 7, ["codex"]]);
  assertEquals(callerIn(env, { processes: [own, { pid: 1, argv: ["bwrap"] }] }).pid, null);
});

Deno.test("a pid variable bridges a gap in the parents only while its process lives", () => {
  const pidWith = (live) =>
    callerIn({ CLAUDECODE: "1", CLAUDE_PID: "7" }, {
      processes: [],
      isWhole: false,
      mayBeAboveGap: (pid) => pid === live,
    }).pid;
  assertEquals([pidWith(7), pidWith(8)], [7, null]);
});

Deno.test("a container of any name hides the agent only if it was given the agent's variables", () => {
  const idWith = (wasGiven) => {
    const first = {
      pid: 1,
      argv: ["in-no-list"],
      hasVariable: (name) => wasGiven && name === "CODEX_THREAD_ID",
    };
    return callerIn(
      { CODEX_THREAD_ID: "t" },
      { processes: [{ pid: 9, argv: ["bash"] }, first] },
      true,
    )?.id;
  };
  assertEquals([idWith(true), idWith(false)], ["codex", undefined]);
});

Deno.test("a live shell makes markers stale only if it has them, and reads a terminal", () => {
  const env = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "s" };
  const idWith = (variables, isTerminal) => {
    const shell = {
      pid: 9,
      argv: ["bash"],
      hasVariable: (name) => variables.includes(name),
      readsTerminal: () => isTerminal,
    };
    return callerIn(env, { processes: [shell, { pid: 1, argv: ["init"] }] })?.id;
  };
  assertEquals(idWith(["PATH", "CLAUDECODE"], true), undefined);
  assertEquals(idWith([], undefined), undefined);
  assertEquals(idWith(["PATH"], true), "claude-code");
  assertEquals(idWith(["PATH", "CLAUDECODE"], false), "claude-code");
});

Deno.test("a shell is interactive without -c or a script", () => {
  const interactive = [
    "-zsh",
    "/bin/bash -l",
    "bash --rcfile /idea/rc -i",
    "bash --init-file x",
    "zsh -o vi",
    "fish -l -C x",
    "-/bin/sh",
    "pwsh -NoLogo",
    "pwsh.exe -NoExit -Command x",
    "cmd.exe /k x",
  ];
  const others = [
    "bash -c x",
    "bash -lc x",
    "zsh -i -c x",
    "bash -O extglob -c x",
    "sh run.sh",
    "bash -e -- run.sh",
    "pwsh -NoLogo -Command x",
    "cmd.exe /d /c x",
    "fish --command=x",
    "tmux",
    "bashful",
    "",
  ];
  assertEquals(
    [...interactive, ...others].filter((line) => isInteractiveShell(line.split(" "))),
    interactive,
  );
});

Deno.test("detectCaller() never throws, returns no argument, and reads only listed variables", () => {
  const words = fc.constantFrom(
    "node",
    "bun",
    "deno",
    "python",
    "-m",
    "run",
    "claude",
    "-zsh",
    "SECRET",
    "npm:cline@SECRET",
    "/SECRET/node_modules/cline/SECRET",
    "/SECRET/claude/versions/SECRET",
    "codex-x86_64-SECRET",
  );
  const ancestors = fc.oneof(
    fc.array(fc.array(words, { maxLength: 4 }), { maxLength: 4 }),
    fc.anything(),
  );
  checkProperty(anyEnv, ancestors, fc.boolean(), (given, ancestors, terminal) => {
    const asked = [];
    const caller = detectCaller({
      env: (name) => (asked.push(name), given[name]),
      ancestors,
      terminal,
    });
    assert(!JSON.stringify(caller).includes("SECRET"));
    assertEquals(asked.filter((name) => !AGENT_ENV_VARS.includes(name)), []);
    if (isTrue(given.IS_AI_AGENT)) assert(caller);
  });
  assertEquals(detectCaller(new Proxy({}, { get: () => assert(false) })), null);
});

testOnRuntimes("--caller names the live inner agent, with its pid", async ({ cli }, dir) => {
  const env = { CLAUDECODE: "1", CODEX_THREAD_ID: "t", CODEX_VERSION: "1.2.3" };
  async function under(args, more) {
    const chain = fakeAgent(dir, "claude")(fakeAgent(dir, "codex")([...cli, ...args, "--caller"]));
    const { code, stdout } = await exec(chain, { env: { ...env, ...more } });
    const [, pid, ...lines] = stdout.trim().split("\n");
    return { code, pid: Number(pid), output: lines.join("\n") };
  }
  const { pid, output } = await under(["-o", "json"]);
  const json = JSON.parse(output);
  assertEquals(
    Object.keys(json).join(" "),
    "detected id name signal session_id trace_id traceparent pid version attended outer surface",
  );
  assertEquals([json.id, json.session_id, json.pid, json.version, json.outer[0]], [
    "codex",
    "t",
    pid,
    "1.2.3",
    "claude-code",
  ]);
  assertEquals((await under(["env"])).output, "AI_AGENT=codex\nCODEX_THREAD_ID=t");
  assertMatch(
    (await under(["explain"])).output,
    /^OpenAI Codex.*\n\nVariables: claude-code .*\nCaller: codex .*inside claude-code/,
  );
  const off = await under(["-o", "json"], { IS_AI_AGENT: "0" });
  assertEquals([off.code, JSON.parse(off.output).outer], [1, []]);
  assertEquals(
    (await under(["-o", "name", "--ignore-override"], { IS_AI_AGENT: "0" })).output,
    "OpenAI Codex",
  );
});

/** A shell with Pi's marker, in which canPrompt() and `explain` are typed. */
function promptingShell(runtime, dir) {
  const probe = writeFile(
    dir,
    "probe.mjs",
    `import { canPrompt } from "${runtime.url("src/output/mod")}";
    console.log("answer " + canPrompt());`,
  );
  const typed = `${shellLine([...runtime.argv, probe])}; ${
    shellLine([...runtime.cli, "explain"])
  }; exit\n`;
  return ["sh", "-c", `PI_SESSION_ID=s exec bash --rcfile ${writeFile(dir, "rc", typed)} -i`];
}

/** Pi may be what runs these tests, and then its marker is not stale. */
function mayBeUnderPi() {
  const { processes, isWhole } = walkProcessTree();
  return !isWhole || hidesAgent({ processes }, ["PI_SESSION_ID"]) ||
    identifyAncestors(processes).some(({ id }) => id === "pi");
}

testOnRuntimes("canPrompt() is false under a live agent's terminal", async (runtime, dir) => {
  const { stdout } = await exec(onTerminal(fakeAgent(dir, "pi")(promptingShell(runtime, dir))));
  assertStringIncludes(stdout, "answer false");
}, { ignore: !IS_LINUX });

testOnRuntimes("canPrompt() is true once that agent has gone", async (runtime, dir) => {
  assertMatch(
    (await exec(onTerminal(promptingShell(runtime, dir)))).stdout,
    /answer true[^]*Caller: none[^]*PI_SESSION_ID=.* -> pi: stale/,
  );
}, { ignore: !IS_LINUX || mayBeUnderPi() });

Deno.test("a person's own program is no agent, whichever agent's name it has", () => {
  const names = AGENTS.flatMap(({ programs }) => programs).filter((name) => !/[-_]/.test(name));
  const forms = (name) => [
    ["node", `./bin/${name}`],
    ["node", name],
    ["python3", `scripts/${name}`],
    [`./target/debug/${name}`],
    [`/home/u/bin/${name}`],
    ["/usr/bin/python3", `/home/u/src/app/bin/${name}`],
    [`C:\\work\\${name}.exe`],
  ];
  assertEquals(
    names.flatMap(forms).filter((argv) => detectCaller({ env: {}, ancestors: [argv] })),
    [],
  );
  const onDisk = (target) => ({ pid: 7, argv: ["node", "/usr/bin/cn"], followLink: () => target });
  assertEquals(callerIn({}, { processes: [onDisk("/home/u/cn.js")] }), null);
  assertEquals(
    callerIn({}, { processes: [onDisk("/l/node_modules/@continuedev/cli/cn.js")] }).id,
    "continue",
  );
});

Deno.test("whatever holds the terminal makes markers stale, if it was started with them", () => {
  const env = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "s" };
  const live = (name, isTerminal, ...variables) => ({
    pid: 9,
    argv: [name],
    readsTerminal: () => isTerminal,
    hasVariable: (each) => ["PATH", ...variables].includes(each),
  });
  const idBelow = (...processes) =>
    callerIn(env, { processes: [...processes, live("init", true)] })?.id;
  const editor = live("in-no-list", true, "CLAUDECODE");
  assertEquals(idBelow(editor, live("holder", false, "CLAUDECODE")), undefined);
  assertEquals(idBelow(editor, live("unknown-launcher", false)), "claude-code");
  assertEquals(idBelow(live("detached-job", false, "CLAUDECODE")), "claude-code");
});
