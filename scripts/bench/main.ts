// The benchmark. It needs Linux, GNU time and the npm registry.
//
//   deno task bench [--rounds 60] [import|jsr|later|bundle|shell|command|guard|ancestors|background|check…]

import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { markdownTable } from "../support/markdown.ts";
import { installBesidePeers } from "../support/peers.ts";
import { capture, runtimePaths, withTempDir } from "../support/project.ts";
import { ancestorRows } from "./ancestors.ts";
import { backgroundRows } from "./background.ts";
import { checkRows } from "./check.ts";
import { commandRows } from "./commands.ts";
import { guardRows } from "./guard.ts";
import { bundleRows, importRows, jsrRows, laterCallRows } from "./library.ts";
import type { Bench, Row } from "./measure.ts";
import { shellRows } from "./shell.ts";

const PARTS: Record<string, (bench: Bench) => Promise<Row[]>> = {
  import: importRows,
  jsr: jsrRows,
  later: laterCallRows,
  bundle: bundleRows,
  shell: shellRows,
  command: commandRows,
  guard: guardRows,
  ancestors: ancestorRows,
  background: backgroundRows,
  check: checkRows,
};

function cells({ measure, ours, against, value, unit, target }: Row): string[] {
  const verdict = target === undefined
    ? ""
    : `${target} ${unit}: ${value <= target ? "met" : "**missed**"}`;
  return [measure, ours, against, unit === "×" ? value.toFixed(2) : "", verdict];
}

const { values, positionals } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: { rounds: { type: "string", default: "60" } },
});
const rounds = Number(values.rounds);
const names = positionals.length > 0 ? positionals : Object.keys(PARTS);
if (!(rounds >= 1) || names.some((name) => !Object.hasOwn(PARTS, name))) {
  console.error(`Usage: deno task bench [--rounds N] [${Object.keys(PARTS).join("|")}…]`);
  Deno.exit(2);
}

await withTempDir(async (dir) => {
  await installBesidePeers(dir);
  const rows: Row[] = [];
  for (const name of names) {
    console.error(`Measuring ${name}…`);
    rows.push(...await PARTS[name]?.({ dir, rounds }) ?? []);
  }
  const { node, bun } = runtimePaths();
  const nodeVersion = await capture([node, "-p", "process.versions.node"]);
  const bunVersion = await capture([bun, "-v"]);
  console.log(
    `${cpus().length} × ${
      cpus()[0]?.model
    }, ${Deno.build.os} ${Deno.build.arch}, Node ${nodeVersion.trim()}, ` +
      `Deno ${Deno.version.deno}, Bun ${bunVersion.trim()}, ${rounds} rounds\n`,
  );
  console.log(markdownTable(["Measure", "Ours", "Against", "Ratio", "Target"], rows.map(cells)));
});
