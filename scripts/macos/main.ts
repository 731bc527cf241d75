// Checks `run` in the packed package, on an imitation of macOS. Exits 1 on a wrong result.
//
//   deno task macos

import { chmodSync, copyFileSync } from "node:fs";
import { join } from "node:path";
import { buildAndInstall } from "../support/install.ts";
import { requireIsolation, runScriptIsolated, SYSTEM_PATH } from "../support/isolation.ts";
import { markdownTable } from "../support/markdown.ts";
import { fromRoot, shellLine, which, writeFile } from "../support/project.ts";
import { runTask } from "../support/task.ts";
import { recentNodeFolder } from "../support/cache.ts";
import { VERSIONS } from "../servers/programs.ts";

const TIMEOUT_SECONDS = 600;

await runTask(async (dir) => {
  which("lsof");
  await requireIsolation();
  await buildAndInstall(dir, [`@playwright/test@${VERSIONS["@playwright/test"]}`]);
  const nodeFolder = await recentNodeFolder();
  copyFileSync(fromRoot("scripts/macos/as_mac.cjs"), join(dir, "as_mac.cjs"));
  const node = [join(nodeFolder, "node"), "--require", join(dir, "as_mac.cjs")];
  const programs = {
    "mac-node": node,
    "is-ai-agent": [...node, join(dir, "node_modules/is-ai-agent/esm/cli.js")],
  };
  for (const [name, argv] of Object.entries(programs)) {
    chmodSync(writeFile(dir, `bin/${name}`, `#!/bin/sh\nexec ${shellLine(argv)} "$@"\n`), 0o755);
  }
  const env = { PATH: [join(dir, "bin"), nodeFolder, SYSTEM_PATH].join(":"), CLAUDECODE: "1" };
  const columns: Record<string, string>[] = await Promise.all(
    ["", "1"].map(async (PS_IS_REFUSED) => {
      const own = { ...env, PS_IS_REFUSED, HOME: join(dir, `home${PS_IS_REFUSED}`) };
      return JSON.parse(
        await runScriptIsolated(["scripts/macos/checks.ts"], dir, own, TIMEOUT_SECONDS),
      );
    }),
  );
  const rows = Object.keys(columns[0] ?? {}).map((
    name,
  ) => [name, ...columns.map((each) => each[name] ?? "")]);
  console.log(markdownTable(["Case", "With `ps`", "With `ps` refused"], rows));
  return rows.flat().some((cell) => cell.startsWith("WRONG")) ? 1 : 0;
});
