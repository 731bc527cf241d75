// `deno test --doc` runs the TypeScript examples. These are the rest.

import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { AGENTS } from "../mod.ts";
import { codeBlocks } from "./support/docs.ts";
import { exec, fromRoot, IS_WINDOWS, PATHS } from "./support/processes.ts";

Deno.test(
  "the README's first command prints what the README shows",
  { ignore: IS_WINDOWS },
  async () => {
    // That is the Deno which npx would fetch, without asking the registry.
    const command = codeBlocks("README.md", "sh")[0].replace("npx -y deno", "deno");
    const env = { PATH: `${dirname(PATHS.deno)}:/usr/bin:/bin` };
    const { stdout } = await exec(["sh", "-ec", command], { cwd: fromRoot(), env });
    assertEquals(stdout, codeBlocks("README.md", "text")[0]);
  },
);

Deno.test("the stop hook in the recipes is the one that real Claude Code runs", () => {
  assertStringIncludes(
    readFileSync(fromRoot("scripts/agents/programs/check_hook.mjs"), "utf8"),
    codeBlocks("docs/recipes.md", "js").at(-1),
  );
});

Deno.test("the README counts the agents rightly, and every link in the docs leads to a file", () => {
  assertStringIncludes(readFileSync(fromRoot("README.md"), "utf8"), `${AGENTS.length} agents`);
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
