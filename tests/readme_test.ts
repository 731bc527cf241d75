// `deno test --doc` runs the TypeScript examples. These are the rest.

import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { AGENTS } from "../mod.ts";
import { codeBlocks } from "./support/docs.ts";
import { exec, fromRoot, IS_WINDOWS, PATHS } from "./support/processes.ts";

Deno.test("the README's first commands run", { ignore: IS_WINDOWS }, async () => {
  // That is the Deno which npx would fetch, without asking the registry.
  const commands = codeBlocks("README.md", "sh")[0].replaceAll("npx -y deno", "deno");
  const PATH = `${dirname(PATHS.deno)}:/usr/bin:/bin`;
  const linesWith = async (env) => {
    const { stdout } = await exec(["sh", "-ec", commands], {
      cwd: fromRoot(),
      env: { PATH, ...env },
    });
    const [json, ...rest] = stdout.trim().split("\n");
    return [JSON.parse(json).id, ...rest];
  };
  assertEquals(await linesWith({}), ["claude-code"]);
  assertEquals(await linesWith({ CRUSH: "1" }), ["claude-code", "an agent"]);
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
