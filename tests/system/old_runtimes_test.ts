// Runtimes that lack something. `deno task runtimes` runs the real old versions.

import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { IS_WINDOWS, writeFile } from "../../scripts/support/project.ts";
import { exec, NODE, PATHS, testInFolder } from "../support/processes.ts";
import { openProject, SERVER } from "../support/servers.ts";

const WITHOUT_LOADER = "data:text/javascript,delete process.getBuiltinModule";
const oldNode = (...args) => [PATHS.node, "--import", WITHOUT_LOADER, ...args];

Deno.test("the command needs no process.getBuiltinModule", async () => {
  const env = { CRUSH: "1" };
  assertEquals((await exec(oldNode(NODE.cli[1], "-o"), { env })).stdout, "crush\n");
  assertMatch(
    (await exec(oldNode(NODE.cli[1], "explain"), { env })).stdout,
    /Could not read: none/,
  );
});

testInFolder("the entry points for old runtimes reach files and streams", async (dir) => {
  const code = `import { createLogger } from "${NODE.url("src/output/mod.compat")}";
    import { getServer } from "${NODE.url("src/background/mod.compat")}";
    console.error = undefined;
    createLogger({ format: "json" }).info(String(getServer()));`;
  const { stderr } = await exec(oldNode(writeFile(dir, "main.mjs", code)), { cwd: dir });
  assertEquals(JSON.parse(stderr).message, "null");
});

testInFolder("with no process object, each part works or names the cause", async (dir) => {
  const entries = [
    "mod",
    ...["ancestors", "hooks", "output", "background"].map((name) => `src/${name}/mod`),
  ];
  const code = `const { log } = console; console.error("");
    delete globalThis.process;
    const api = {};
    for (const url of ${
    JSON.stringify(entries.map(NODE.url))
  }) Object.assign(api, await import(url));
    api.createLogger().info("kept");
    await api.runHook({ plugin: "p" }, {});
    const error = await api.stopServer().catch((error) => error);
    const host = api.detectHost({ input: { cursor_version: "2" } });
    log(JSON.stringify([api.detect(), api.detectAncestors(), api.canPrompt(), host.id, error.code, error.message]));`;
  const { stdout, stderr } = await exec([PATHS.node, writeFile(dir, "main.mjs", code)]);
  const answers = JSON.parse(stdout);
  assertStringIncludes(answers.pop(), "this runtime has no process object");
  assertEquals(answers, [null, [], false, "cursor", "unsupported"]);
  assertMatch(
    stderr,
    /info +kept\n[^]*p: cannot .*: this runtime has no process object.*\n$/,
  );
});

testInFolder(
  "a runtime that ignores `detached` starts nothing, and says which it needs",
  async (dir) => {
    const oldBun = 'data:text/javascript,process.versions.bun="1.1.0"';
    const project = openProject([PATHS.node, "--import", oldBun, NODE.cli[1]], dir);
    const { error } = await project.asAgent("run", "--background", "--", ...SERVER);
    assertEquals([error.code, project.starts()], ["unsupported", []]);
    assertStringIncludes(error.message, "needs Bun 1.1.1 or later");
  },
  { ignore: IS_WINDOWS },
);
