// Output under few permissions, with huge messages, and in workers.

import { assert, assertEquals, assertMatch } from "@std/assert";
import { AGENT_ENV_VARS } from "../../mod.ts";
import { describeError } from "../../src/output/mod.ts";
import { script } from "../support/output.ts";
import {
  DENO,
  exec,
  IS_LINUX,
  NODE,
  onTerminal,
  PATHS,
  testInFolder,
  testOnRuntimes,
  writeFile,
} from "../support/processes.ts";

testInFolder(
  "with only the documented permissions, output honours CI and colour settings",
  async (dir) => {
    const { file } = script(
      DENO,
      dir,
      "const { interactive, color } = resolveMode(); console.log(`is ${interactive} ${color}`);",
    );
    const argv = onTerminal([PATHS.deno, "run", `--allow-env=${AGENT_ENV_VARS}`, file]);
    const cases = [[{}, /is true true/], [{ CI: "1", NO_COLOR: "1" }, /is false false/], [{
      TF_BUILD: "1",
      TERM: "dumb",
    }, /is false false/]];
    for (const [env, expected] of cases) assertMatch((await exec(argv, { env })).stdout, expected);
  },
  { ignore: !IS_LINUX },
);

testOnRuntimes(
  "an error with a long message keeps its frames, place and cause",
  async (runtime, dir) => {
    const { argv, file } = script(
      runtime,
      dir,
      `for (const size of [9e4, 3e5, 5e6]) {
      const cause = new Error("y".repeat(size), { cause: "root" });
      createLogger({ format: "json" }).error(new Error("x".repeat(size), { cause }), { id: 7 });
    }`,
    );
    const lines = (await exec(argv)).stderr.trim().split("\n");
    assertEquals(lines.length, 3);
    for (const line of lines) {
      const { error, id, truncated } = JSON.parse(line);
      assertEquals([error.file, error.line, error.cause.cause.message, id, truncated], [
        file,
        4,
        "root",
        7,
        true,
      ]);
      assert(
        error.stack.includes("main.mjs:4") && error.message.length > 3000 && line.length <= 256_000,
      );
    }
  },
);

Deno.test("a message that fits is not cut", () => {
  const { message, truncated } = describeError(new Error("x".repeat(9e4)));
  assertEquals([message.length, truncated], [9e4, undefined]);
});

testOnRuntimes(
  "with reportErrors() in a worker, a crash still reaches the parent",
  async (runtime, dir) => {
    for (const crash of ['throw new Error("boom")', 'Promise.reject(new Error("boom"))']) {
      const { file } = script(runtime, dir, `reportErrors(); setTimeout(() => { ${crash}; });`);
      const parent = writeFile(
        dir,
        "parent.mjs",
        `import { Worker } from "node:worker_threads";
      new Worker(${
          JSON.stringify(file)
        }).on("error", (error) => console.log("heard", error.message));`,
      );
      assertMatch((await exec([...runtime.argv, parent])).stdout, /heard .*boom/s);
    }
  },
);

testInFolder("an uncaught error from the package prints a short trace", async (dir) => {
  const { stderr } = await exec(script(NODE, dir, 'createLogger({ format: "yaml" });').argv);
  assert(stderr.includes("at createLogger") && stderr.length < 2000, stderr);
});
