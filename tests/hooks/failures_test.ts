// However a guard breaks, it answers once.

import { assertEquals, assertMatch } from "@std/assert";
import { hook } from "../support/hooks.ts";
import { exec, NODE, start, testInFolder, testOnRuntimes } from "../support/processes.ts";

const CALL = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "ls" } };
const input = JSON.stringify(CALL);
const IMPORTS = 'import { spawn } from "node:child_process"; import process from "node:process";';
const WAIT = "new Promise((resolve) => setTimeout(resolve, 60_000))";

function assertDenies({ code, stdout }, cause) {
  // Parsing fails on two answers.
  const { permissionDecision, permissionDecisionReason } = JSON.parse(stdout).hookSpecificOutput;
  assertEquals([code, permissionDecision], [0, "deny"]);
  assertMatch(permissionDecisionReason, cause);
}

testOnRuntimes("each way of breaking is a denial with its cause", async (runtime, dir) => {
  const faults = [
    ['Promise.reject(new Error("stray"))', /stray/],
    ['setTimeout(() => { throw new Error("late") }, 20)', /late/],
    [`setTimeout(() => { throw new Error("callback") }); return ${WAIT}`, /callback/],
    [`spawn("no-such-program"); return ${WAIT}`, /no-such-program/],
    ["process.exit(5)", /exited with status 5/],
    [`return ${WAIT}`, /within 300 ms/, "timeoutMs: 300"],
    ["for (;;);", /within 300 ms/, "timeoutMs: 300"],
    ["", /timeoutMs must be/, 'timeoutMs: "1s"'],
    // Only Node gives a sign of it while a timer is set, and the default limit is too long to wait for here.
    [
      "return new Promise(() => {})",
      /settled|within 300/,
      runtime.name === "Node" ? "" : "timeoutMs: 300",
    ],
  ];
  for (const [body, cause, options = ""] of faults) {
    const run = (onError) =>
      exec(hook(runtime, dir, `{ beforeTool() { ${body} } }`, onError + options, IMPORTS), {
        input,
      });
    assertDenies(await run(""), cause);
    if (body.includes("exit")) continue;
    const allowed = await run('onError: "allow", ');
    assertEquals([allowed.code, allowed.stdout.includes("deny")], [0, false], body);
    assertMatch(allowed.stderr, cause);
  }
});

testOnRuntimes("a denial stands whatever goes wrong beside it", async (runtime, dir) => {
  const bodies = [
    'return { deny: "no", reason: "typo" }',
    'return { deny: "no", context: 1 }',
    'setTimeout(() => { throw new Error("late") }, 20); return { deny: "no" }',
    'stdout.write("noise"); held.write("noise"); return { deny: "no" }',
  ];
  const imports = 'import { stdout } from "node:process"; const held = globalThis.process.stdout;';
  for (const body of bodies) {
    const result = await exec(hook(runtime, dir, `{ beforeTool() { ${body} } }`, "", imports), {
      input,
    });
    assertDenies(result, /^no$/);
    assertMatch(result.stderr, /not reason|context must be|late|noisenoise/);
  }
});

testOnRuntimes("a host that obeys only a status gets one", async (runtime, dir) => {
  const payload = JSON.stringify({ ...CALL, hook_event_name: "preToolUse" });
  const outcome = async (body) => {
    const argv = hook(runtime, dir, `{ beforeTool() { ${body} } }`);
    const { code, stdout, stderr } = await exec(argv, { input: payload });
    return [code, stdout, stderr.split("\n").at(-2)];
  };
  assertEquals(await outcome(""), [0, "", undefined]);
  assertEquals(await outcome('return { deny: "no" }'), [2, "", "no"]);
  assertEquals(await outcome('Promise.reject("x")'), [
    2,
    "",
    "So this call was denied. Ask the user to repair or remove that hook.",
  ]);
});

testInFolder(
  "a guard that fails closed still delivers its context, and its own exit",
  async (dir) => {
    const run = (body) => exec(hook(NODE, dir, `{ beforeTool() { ${body} } }`), { input });
    assertMatch((await run('return { context: "c" }')).stdout, /^\{.*"additionalContext":"c"\}\}$/);
    const { code, stdout } = await run("process.exit(2)");
    assertEquals([code, stdout], [2, ""]);
  },
);

testInFolder("a payload that never ends is given up on", async (dir) => {
  // Timers run a hundred times as fast, so its limit of 10 s passes in about 0.1 s.
  const hurry = `const every = setInterval;
    globalThis.setInterval = (tick, ms) => every(() => (process.stdin.emit("data", Buffer.from(" ")), tick()), ms / 100);`;
  const argv = hook(NODE, dir, "{ beforeTool() {} }", "", hurry);
  const { child, done } = start(argv, { keepStdin: true });
  const writer = child.stdin.getWriter();
  await writer.write(new TextEncoder().encode(input.slice(0, -9)));
  assertDenies(await done, /not valid JSON/);
  await writer.close().catch(() => {});
});
