import { assertEquals, assertThrows } from "@std/assert";
import { Buffer } from "node:buffer";
import { existsSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openState } from "../../src/hooks/mod.ts";
import { stateInFolder } from "../../src/hooks/state/state.ts";
import { exec, testInFolder, testOnRuntimes, writeFile } from "../support/processes.ts";

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);

testInFolder("a mode is plain text in .<plugin>-active, in a folder made on demand", (dir) => {
  const state = stateInFolder(join(dir, "a/b"), "terse", null);
  assertEquals(state.readMode(), null);
  state.clearMode();
  state.setMode(" très\nbref ");
  assertEquals(readFileSync(join(dir, "a/b/.terse-active"), "utf8"), " très\nbref ");
  assertEquals(state.readMode(), " très\nbref ");
  assertThrows(() => state.setMode(undefined), TypeError, "must be a string");
  state.clearMode();
  assertEquals([state.readMode(), readdirSync(join(dir, "a/b"))], [null, []]);
});

testInFolder("stored modes of the documented format open", (dir) => {
  const hash = "559aead08264d5795d3909718cdd05abd49572e84fe55590eef31a88a08fdffd";
  writeFile(dir, ".terse-active", "off\r\n");
  writeFile(dir, ".terse-sessions/id-7cd5-4a4a", "one");
  writeFile(dir, `.terse-sessions/sha256-${hash}`, "two");
  const modes = [null, "7cd5-4a4a", "A"].map((id) => stateInFolder(dir, "terse", id).readMode());
  assertEquals(modes, ["off", "one", "two"]);
});

testInFolder("no session id leaves the folder or shares a file", (dir) => {
  const ids = ["../../x", "/etc/x", "..", "a\\b", "a\0b", "a", "A", "con", "x".repeat(5000)];
  for (const id of ids) stateInFolder(join(dir, "state"), "p", id).setMode(id);
  for (const id of ids) assertEquals(stateInFolder(join(dir, "state"), "p", id).readMode(), id);
  assertEquals([readdirSync(dir), readdirSync(join(dir, "state"))], [["state"], [".p-sessions"]]);
  assertEquals(readdirSync(join(dir, "state/.p-sessions")).length, ids.length);
});

testInFolder("sessions unused for 30 days are pruned, and reading is use", (dir) => {
  const ages = { "id-old": 31, "id-recent": 29, "id-resumed": 31, "notes.txt": 99 };
  for (const [name, days] of Object.entries(ages)) {
    utimesSync(writeFile(dir, `.p-sessions/${name}`, "on"), daysAgo(days), daysAgo(days));
  }
  assertEquals(stateInFolder(dir, "p", "resumed").readMode(), "on");
  assertEquals(readdirSync(join(dir, ".p-sessions")).sort(), [
    "id-recent",
    "id-resumed",
    "notes.txt",
  ]);
});

testInFolder("a mode that a Windows shell wrote reads as its text", (dir) => {
  for (const bytes of [Buffer.from("\ufeffé on\r\n", "utf16le"), "\ufeffé on\r\n", "é on \r\n"]) {
    writeFileSync(join(dir, ".terse-active"), bytes);
    assertEquals(stateInFolder(dir, "terse", null).readMode(), "é on");
  }
});

testInFolder("state in a host's former place is still found, until it is set or cleared", (dir) => {
  const moves = [
    ["qwen-code", ".qwen", { QWEN_HOME: join(dir, "q") }, "q"],
    ["droid", ".factory", { FACTORY_HOME_OVERRIDE: join(dir, "f") }, "f/.factory"],
    ["qoder", ".qoder", { QODER_SITE: "CN" }, ".qoder-cn"],
    ["qoder", ".qoder", { QODER_SITE: "CN", QODERCN_CONFIG_DIR: join(dir, "cn") }, "cn"],
  ];
  for (const [host, former, env, place] of moves) {
    writeFile(dir, `${former}/.p-active`, "old");
    const state = openState({ plugin: "p", host, env: { HOME: dir, ...env } });
    assertEquals(state.readMode(), "old");
    state.setMode("new");
    assertEquals([state.readMode(), readFileSync(join(dir, place, ".p-active"), "utf8")], [
      "new",
      "new",
    ]);
    state.clearMode();
    assertEquals(state.readMode(), null);
  }
});

testInFolder(
  "a mode that was set under Claude Code opens there, and under no other host",
  (dir) => {
    writeFile(dir, ".claude/.p-active", "off");
    const modeUnder = (host) => openState({ plugin: "p", host, env: { HOME: dir } }).readMode();
    assertEquals(["claude-code", "goose", "kiro"].map(modeUnder), ["off", null, null]);
  },
);

testOnRuntimes(
  "a status line reads what a hook kept in the configuration folder",
  async (runtime, dir) => {
    const run = (code, options) =>
      exec([
        ...runtime.argv,
        writeFile(
          dir,
          "main.mjs",
          `import * as hooks from "${runtime.url("src/hooks/mod")}"; ${code}`,
        ),
      ], options);
    const options = '{ plugin: "p", stateIn: "config", scope: "session" }';
    await run(`await hooks.runHook(${options}, { prompt: ({ state }) => state.setMode("on") })`, {
      env: { HOME: dir, CLAUDE_PLUGIN_DATA: join(dir, "data") },
      input: '{"hook_event_name":"UserPromptSubmit","session_id":"s"}',
    });
    const { stdout } = await run(
      `console.log(hooks.openState({ ...${options}, sessionId: "s" }).readMode())`,
      { env: { HOME: dir } },
    );
    assertEquals([
      stdout,
      readdirSync(join(dir, ".claude/.p-sessions")),
      existsSync(join(dir, "data")),
    ], ["on\n", ["id-s"], false]);
  },
);

Deno.test("openState() refuses a bad option", () => {
  assertThrows(() => openState({ plugin: "../x" }), TypeError, "not a plain name");
  assertThrows(() => openState({ plugin: "p", stateIn: "home" }), TypeError, "data, config");
});
