// Checks the packed package on other versions of Node, Deno or Bun. Exits 1 on a wrong result.
//
//   deno task runtimes PROGRAM…

import { basename, join, resolve } from "node:path";
import { buildAndInstall } from "../support/install.ts";
import { bareEnv, capture, run } from "../support/project.ts";
import { runTask } from "../support/task.ts";
import { checksCommand } from "./copy_checks.ts";

await runTask(async (dir) => {
  if (Deno.args.length === 0) {
    throw new Error("Usage: deno task runtimes PATH-OF-NODE-DENO-OR-BUN…");
  }
  await buildAndInstall(dir);
  let status = 0;
  for (const program of Deno.args.map((path) => resolve(path))) {
    const name = basename(program);
    console.log(`\n${name} ${/\d[\d.]+/.exec(await capture([program, "--version"]))}`);
    const runtime = name.startsWith("deno") ? [program, "run", "-A"] : [program];
    const env = { ...bareEnv(), HOME: join(dir, "home"), DENO_NO_UPDATE_CHECK: "1" };
    await run(checksCommand(dir, runtime), { cwd: dir, env }).catch(() => status = 1);
  }
  return status;
});
