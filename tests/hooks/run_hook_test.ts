import { assert, assertEquals, assertMatch } from "@std/assert";
import { Buffer } from "node:buffer";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { HOSTS } from "../../src/hooks/hosts/table.ts";
import { CAPTURES } from "../support/cases.ts";
import { hook } from "../support/hooks.ts";
import {
  exec,
  execWithClosedStdout,
  IS_LINUX,
  IS_WINDOWS,
  NODE,
  onTerminal,
  sleep,
  start,
  testInFolder,
  testOnRuntimes,
  writeFile,
} from "../support/processes.ts";
import misread from "../fixtures/hooks.json" with { type: "json" };

const PAYLOAD = { hook_event_name: "UserPromptSubmit", session_id: "s", prompt: 'é😀 "}" \\' };
const ECHO = "{ prompt: ({ input }) => ({ context: JSON.stringify(input) }) }";
const forEveryEvent = (handler) =>
  `Object.fromEntries(["sessionStart", "prompt", "stop", "sessionEnd"].map((name) => [name, ${handler}]))`;

function contextOf({ code, stdout, stderr }) {
  assertEquals([code, stderr], [0, ""]);
  return JSON.parse(stdout).hookSpecificOutput.additionalContext;
}

function assertFails({ code, stdout, stderr }, cause) {
  assertEquals([code, Object.keys(JSON.parse(stdout))], [0, ["systemMessage"]]);
  assertMatch(stderr, /^[^\n]+\n$/);
  assertMatch(stderr, cause);
}

/** Runs a hook whose stdin gets these chunks and then stays open. */
async function withOpenStdin(argv, chunks) {
  const { child, done } = start(argv, { keepStdin: true });
  const writer = child.stdin.getWriter();
  for (const chunk of chunks) {
    await writer.write(chunk);
    await sleep(5);
  }
  const result = await done;
  await writer.close().catch(() => {});
  return result;
}

testOnRuntimes("runHook() reads every captured hook, alone and nested", async (runtime, dir) => {
  const handler = `({ host, event, prompt, sessionId, cwd }) =>
    console.error(JSON.stringify([host.id, event, prompt, sessionId, cwd]))`;
  const argv = hook(runtime, dir, forEveryEvent(handler));
  // One of each host's other events is enough here.
  const hooks = CAPTURES.filter(({ name, stdin, agent }) =>
    stdin?.cwd && !stdin.tool_name && !stdin.toolName && agent in HOSTS &&
    !/guard: (?!stop$)/.test(name)
  );
  for (const { name, agent, host = agent, env, stdin } of hooks) {
    const outer = CAPTURES.find((other) => other.surface === "nested" && other.agent === agent);
    const input = JSON.stringify(stdin);
    const { stderr } = await exec(argv, {
      env: { ...outer?.env, ...env, NODE_EXTRA_CA_CERTS: "" },
      input,
    });
    const event = stdin.source
      ? "session-start"
      : /Stop|AfterAgent/.test(stdin.hook_event_name) || stdin.stopReason || name.endsWith("stop")
      ? "stop"
      : stdin.prompt
      ? "prompt"
      : "session-end";
    const typed = event === "prompt" ? stdin.prompt.split("\n").at(-1) : null;
    const fields = [typed, stdin.session_id ?? stdin.sessionId, stdin.cwd];
    assertEquals(JSON.parse(stderr), [host, event, ...fields], name);
  }
});

testOnRuntimes("a mode is kept between hooks, for each session", async (runtime, dir) => {
  const handler = `async ({ prompt, state }) => {
    if (prompt === "/terse off") state.setMode("off");
    if (state.readMode() !== "off") return { context: "Answer briefly." };
  }`;
  const argv = hook(runtime, dir, `{ prompt: ${handler} }`, 'scope: "session"');
  const send = (session_id, prompt) =>
    exec(argv, {
      env: { CLAUDE_PLUGIN_DATA: dir },
      input: JSON.stringify({ ...PAYLOAD, session_id, prompt }),
    });
  assertEquals((await send("one", "/terse off")).stdout, "");
  assertEquals((await send("one", "hi")).stdout, "");
  assertEquals(contextOf(await send("two", "hi")), "Answer briefly.");
});

testOnRuntimes("options force the host and the event", async (runtime, dir) => {
  const handler = "({ deliversContext }) => ({ context: String(deliversContext) })";
  const argv = hook(runtime, dir, `{ prompt: ${handler} }`, 'host: "kimi-code", event: "prompt"');
  assertEquals((await exec(argv)).stdout, "true");
});

testOnRuntimes("odd encodings read like a clean payload", async (runtime, dir) => {
  const argv = hook(runtime, dir, ECHO);
  const pretty = `${JSON.stringify(PAYLOAD, null, 2).replaceAll("\n", "\r\n")}\r\n`;
  for (
    const input of [pretty, `\ufeff\ufeff${pretty}`, Buffer.from(`\ufeff${pretty}`, "utf16le")]
  ) {
    assertEquals(JSON.parse(contextOf(await exec(argv, { input }))), PAYLOAD);
  }
  const bytes = [...Buffer.from(`\ufeff${" ".repeat(30)}${JSON.stringify(PAYLOAD)}`)];
  const split = await withOpenStdin(argv, bytes.map((byte) => Uint8Array.of(byte)));
  assertEquals(JSON.parse(contextOf(split)), PAYLOAD);
});

testOnRuntimes("silent or empty stdin is an empty payload", async (runtime, dir) => {
  const argv = hook(runtime, dir, ECHO, 'event: "prompt"');
  assertEquals(contextOf(await exec(argv)), "{}");
  assertEquals(contextOf(await exec(argv, { input: " \n" })), "{}");
  assertEquals(contextOf(await withOpenStdin(argv, [])), "{}");
  assertFails(await withOpenStdin(argv, [Buffer.from('{"a":')]), /not valid JSON/);
  if (IS_LINUX) assertMatch((await exec(onTerminal(argv))).stdout, /"additionalContext":"\{\}"/);
});

testOnRuntimes(
  "a bad payload or handler is one line on stderr, and a message",
  async (runtime, dir) => {
    const argv = hook(runtime, dir, ECHO);
    assertFails(await exec(argv, { input: '{"a":\n\x1b[2J}' }), /not valid JSON/);
    assertFails(await exec(argv, { input: "[]" }), /not an object/);
    assertFails(await exec(argv, { input: `{"a":"${"x".repeat(16 << 20)}"}` }), /16 MiB/);
    const failing = (handler, options) =>
      exec(hook(runtime, dir, handler, options), { input: JSON.stringify(PAYLOAD) });
    assertFails(
      await failing('{ async prompt() { throw new Error("one\\ntwo") } }'),
      /^terse: one\\ntwo/,
    );
    assertFails(await failing("{ prompt() { throw Object.create(null) } }"), /cannot be shown/);
    assertFails(await failing(ECHO, 'plugin: "../x"'), /not a plain name/);
    assertFails(await failing(ECHO, 'scope: "global"'), /Valid scopes/);
  },
);

testOnRuntimes(
  "1 MB of context arrives whole, and a closed stdout is no crash",
  async (runtime, dir) => {
    const argv = hook(
      runtime,
      dir,
      '{ prompt: () => ({ context: "é".repeat(1 << 19) }) }',
      'event: "prompt"',
    );
    assert(contextOf(await exec(argv)) === "é".repeat(1 << 19));
    if (!IS_WINDOWS) assertEquals(await execWithClosedStdout(argv), "status 0\n");
  },
);

testOnRuntimes("20 hooks that write at once leave one whole value", async (runtime, dir) => {
  const handler = `({ prompt, state }) => {
    state.setMode(prompt.repeat(100_000));
    if (!/^(.)\\1{99999}$/.test(state.readMode())) throw new Error("read half a value");
  }`;
  const argv = hook(runtime, dir, `{ prompt: ${handler} }`);
  const env = { CLAUDE_PLUGIN_DATA: join(dir, "data") };
  const results = await Promise.all(
    [..."abcdefghijklmnopqrst"].map((prompt) =>
      exec(argv, { env, input: JSON.stringify({ prompt }) })
    ),
  );
  assertEquals(results.filter(({ code, stderr }) => code !== 0 || stderr), []);
  assertEquals(readdirSync(join(dir, "data")), [".terse-active"]);
  const mode = readFileSync(join(dir, "data/.terse-active"), "utf8");
  assert(mode === mode[0].repeat(100_000));
});

testOnRuntimes("the read ends with the JSON, however busy the pipe stays", async (runtime, dir) => {
  const { child, done } = start(hook(runtime, dir, ECHO), { keepStdin: true });
  const spaces = Buffer.alloc(1 << 16, " ");
  // A read that went on would pass the size limit, and fail.
  const endless = new ReadableStream({
    start: (stream) => stream.enqueue(Buffer.from(JSON.stringify(PAYLOAD))),
    pull: (stream) => stream.enqueue(spaces),
  });
  await endless.pipeTo(child.stdin).catch(() => {});
  assertEquals(JSON.parse(contextOf(await done)), PAYLOAD);
});

testInFolder("runHook() reads the payloads that are easy to misread", async (dir) => {
  const argv = hook(
    NODE,
    dir,
    forEveryEvent("({ host, ...rest }) => console.log(JSON.stringify({ ...rest, host: host.id }))"),
  );
  for (const { name, env, stdin, expect } of misread) {
    const seen = JSON.parse(
      (await exec(argv, { env, input: JSON.stringify(stdin) })).stderr || '{"event":null}',
    );
    for (const key of Object.keys(expect)) assertEquals(seen[key], expect[key], name);
  }
});

testOnRuntimes(
  "a process that is busy after calling runHook() keeps its payload",
  async (runtime, dir) => {
    const code = `import { runHook } from "${runtime.url("src/hooks/mod")}";
    runHook({ plugin: "p" }, ${ECHO});
    const block = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1200);
    for (let turn = 0; turn < 20; turn++) await null;
    block();`;
    const result = await exec([...runtime.argv, writeFile(dir, "busy.mjs", code)], {
      input: JSON.stringify(PAYLOAD),
    });
    assertEquals(JSON.parse(contextOf(result)), PAYLOAD);
  },
);
