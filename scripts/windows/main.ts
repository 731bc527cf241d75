// Checks the packed package on a Windows Node under Wine. Exits 1 on a wrong result.
//
//   deno task windows

import { copyFileSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { attempt } from "../../src/util/errors.ts";
import { checksCommand } from "../runtimes/copy_checks.ts";
import { fromCondaForge } from "../support/cache.ts";
import { buildAndInstall } from "../support/install.ts";
import { requireIsolation, runIsolated, SYSTEM_PATH } from "../support/isolation.ts";
import { fromRoot, which } from "../support/project.ts";
import { runTask } from "../support/task.ts";

const NODE = "nodejs=22.22.2";
const TIMEOUT_SECONDS = 900;

// Node refuses Wine's default Windows version, and its stdio must be files, not Unix pipes.
const IN_WINE = `
  wineboot -i > wine.log 2>&1 && wine winecfg -v win10 >> wine.log 2>&1 || { cat wine.log; exit 2; }
  wine "$1" windows_checks.mjs < wine.log > report.txt 2> errors.txt
  echo $? > status.txt
  wineserver -k
  cat report.txt errors.txt`;

function requirePrograms(): void {
  const advice = {
    wine: "Debian's packages wine and wine64",
    micromamba: "micromamba, which fetches Node for Windows from conda-forge",
  };
  for (const [program, source] of Object.entries(advice)) {
    if (!attempt(() => which(program))) {
      throw new Error(`${program} is not on PATH. Install ${source}`);
    }
  }
}

await runTask(async (dir) => {
  requirePrograms();
  await requireIsolation();
  const node = join(await fromCondaForge(NODE, "win-64"), "node.exe");
  await buildAndInstall(dir);
  checksCommand(dir, []);
  copyFileSync(fromRoot("scripts/windows/windows_checks.mjs"), join(dir, "windows_checks.mjs"));
  const env = {
    PATH: `${dirname(which("wine"))}:${SYSTEM_PATH}`,
    HOME: dir,
    LANG: "C.UTF-8",
    WINEPREFIX: join(dir, "prefix"),
    WINEDEBUG: "-all",
    // With the debugger on, a crash exits with 0.
    WINEDLLOVERRIDES: "mscoree,mshtml=;winedbg.exe=d",
  };
  const report = await runIsolated(["sh", "-c", IN_WINE, "sh", node], dir, env, TIMEOUT_SECONDS);
  console.log(report.trimEnd());
  const status = readFileSync(join(dir, "status.txt"), "utf8").trim();
  return status === "0" && report.startsWith("ok") ? 0 : 1;
});
