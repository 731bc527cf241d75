// `deno test --doc` runs the TypeScript examples. These are the rest.

import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { AGENTS } from "../mod.ts";
import { exec, fromRoot, IS_WINDOWS, PATHS } from "./support/processes.ts";

const README = readFileSync(fromRoot("README.md"), "utf8");

Deno.test("the README's first command runs", { ignore: IS_WINDOWS }, async () => {
  const [, command] = /```sh\n(.*)/.exec(README);
  // That is the Deno which npx would fetch, without asking the registry.
  const { stdout } = await exec(["sh", "-ec", command.replace("npx -y deno", "deno")], {
    cwd: fromRoot(),
    env: { PATH: `${dirname(PATHS.deno)}:/usr/bin:/bin` },
  });
  assertEquals(JSON.parse(stdout).id, "claude-code");
});

Deno.test("the README counts the agents rightly, and every link in the docs leads to a file", () => {
  assertStringIncludes(README, `${AGENTS.length} agents`);
  for (
    const page of [
      "README.md",
      ...readdirSync(fromRoot("docs")).map((name) => `docs/${name}`),
    ]
  ) {
    for (
      const [, link] of readFileSync(fromRoot(page), "utf8").matchAll(/\]\((?!https:)([^)#]+)/g)
    ) {
      assert(existsSync(fromRoot(dirname(page), link)), `${page} links to ${link}`);
    }
  }
});
