// Every entry point and the command, as a user's program sees them.

import { deepStrictEqual as equal, match } from "node:assert";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { resolve } from "node:path";
import process from "node:process";
import { check, cli, RUNTIME, script, writeFile } from "./harness.mjs";

const env = { CODEX_THREAD_ID: "té" };

await check("the command in every format", () => {
  const outputs = {
    id: /^codex\n$/,
    name: /^OpenAI Codex\n$/,
    text: /via env CODEX_THREAD_ID=té\n$/,
    json: /^\{"detected":true,"id":"codex".*"session_id":"té"/,
  };
  for (const [format, output] of Object.entries(outputs)) {
    match(cli(["-o", format], { env }).stdout, output);
  }
  equal([cli([], { env }).status, cli([]).status, cli(["--nope"]).status], [0, 1, 2]);
  match(cli(["explain"], { env }).stdout, /-> codex \(won\)/);
  match(cli(["list"]).stdout, /claude-code/);
  equal(cli(["env"], { env }).stdout, "AI_AGENT=codex\nCODEX_THREAD_ID=té\n");
});

await check("the core", () => {
  const code = 'import { detect } from "is-ai-agent"; console.log(String(detect()?.id));';
  equal([script(code, { env }).stdout, script(code).stdout], ["codex\n", "undefined\n"]);
});

await check("a hook with its state", () => {
  const hook = (prompt) =>
    script(
      `import { runHook } from "is-ai-agent/hooks";
      await runHook({ plugin: "terse" }, { prompt({ prompt, state }) {
        if (prompt !== "hi") state.setMode(prompt);
        return { context: state.readMode() };
      } });`,
      {
        env: { CLAUDE_PLUGIN_DATA: resolve("plugin data") },
        input: JSON.stringify({ hook_event_name: "UserPromptSubmit", prompt }),
      },
    );
  equal(hook("très").stderr, "");
  equal(JSON.parse(hook("hi").stdout).hookSpecificOutput.additionalContext, "très");
  equal(readFileSync("plugin data/.terse-active", "utf8"), "très");
});

await check("the logger", () => {
  const code = `import { canPrompt, createLogger } from "is-ai-agent/output";
    createLogger().error(new Error("é"), { asks: canPrompt() });`;
  const { message, error, asks } = JSON.parse(script(code, { env }).stderr);
  equal([message, error.file, asks], ["é", resolve("script.mjs"), false]);
  match(script(code, { env: { IS_AI_AGENT: "0" } }).stderr, /Z error é asks=false/);
});

if (process.platform !== "win32") {
  await check("the process tree", () => {
    const probe = writeFile(
      "probe.mjs",
      `import { detectAncestors } from "is-ai-agent/ancestors";
      console.log(String(detectAncestors()[0]?.id));`,
    );
    const launcher = writeFile("launch.sh", `exec -a cline bash -c '"$@"; :' - "$@"`);
    const { stdout } = cli([
      "run",
      "--foreground",
      "--name",
      "tree",
      "--",
      "bash",
      launcher,
      ...RUNTIME,
      probe,
    ]);
    equal(stdout, "cline\n");
  });
}

await check("a detached server", async () => {
  const server = writeFile(
    "server.mjs",
    `import { createServer } from "node:http";
    const server = createServer((_, response) => response.end()).listen(0, "127.0.0.1", () =>
      console.log("http://127.0.0.1:" + server.address().port + "/"));`,
  );
  const statusOf = (url) =>
    new Promise((done) =>
      get(url, { agent: false }, (response) => done(response.resume().statusCode)).on(
        "error",
        () => done("refused"),
      )
    );
  const started = cli(["run", "--background", "--", ...RUNTIME, server], { env });
  try {
    const [refusal] = /detaching a server needs \w+ [\d.]+ or later/.exec(started.stderr) ?? [];
    if (refusal) return `refused, since ${refusal}`;
    equal(started.stderr, "");
    const { url } = JSON.parse(started.stdout);
    equal(await statusOf(url), 200);
    equal(JSON.parse(cli(["check"], { env }).stdout).responses, [{ url, status: 200 }]);
    const library =
      'import { getServer } from "is-ai-agent/background"; console.log(getServer().url);';
    equal([script(library).stdout, cli(["logs", "-o", "text"]).stdout, cli(["status"]).status], [
      `${url}\n`,
      `${url}\n`,
      0,
    ]);
    equal(await statusOf(JSON.parse(cli(["restart"], { env }).stdout).url), 200);
    equal(JSON.parse(cli(["stop"], { env }).stdout).end_reason, "stopped");
    equal([await statusOf(url), cli(["status"]).status], ["refused", 1]);
  } finally {
    cli(["stop"]);
  }
});
