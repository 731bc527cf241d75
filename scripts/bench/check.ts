// How long `check` takes beside a healthy Vite.

import { join } from "node:path";
import { EDITABLES, sourceText } from "../servers/edits.ts";
import { runScriptIsolated } from "../support/isolation.ts";
import { capture, fromRoot, runtimePaths, writeFile } from "../support/project.ts";
import { installedCli } from "./commands.ts";
import { type Bench, benchEnv, medians, type Row } from "./measure.ts";

/** Runs inside the namespaces, and gives the medians in milliseconds. */
async function measure(bench: Bench): Promise<Record<string, number>> {
  const [vite] = EDITABLES;
  if (!vite) throw new Error("there is no project for Vite");
  const cwd = join(bench.dir, "vite-project");
  let round = 0;
  const save = (): string => writeFile(cwd, vite.source, sourceText(vite, round++).text);
  for (const [name, content] of Object.entries(vite.files)) writeFile(cwd, name, content);
  save();
  const { node } = runtimePaths();
  async function timed(...args: string[]): Promise<number> {
    const start = performance.now();
    await capture([node, installedCli(bench), ...args], { cwd, env: benchEnv(bench, true) });
    return performance.now() - start;
  }
  await timed("run", "--background", "--", node, fromRoot("node_modules/vite/bin/vite.js"));
  return await medians(Math.ceil(bench.rounds / 4), {
    "with no edit": () => timed("check"),
    "straight after a save": () => (save(), timed("check")),
  });
}

/** The whole command, timed from outside. */
export async function checkRows(bench: Bench): Promise<Row[]> {
  const env = { PATH: Deno.env.get("PATH") ?? "", HOME: join(bench.dir, "home") };
  const output = await runScriptIsolated(
    ["scripts/bench/check.ts", JSON.stringify(bench)],
    bench.dir,
    env,
    600,
  );
  return Object.entries<number>(JSON.parse(output)).map(([when, value]) => ({
    measure: `\`check\` on a healthy Vite, with the browser, Node, ${when}`,
    ours: `${value.toFixed(0)} ms`,
    against: "",
    value,
    unit: "ms",
    target: 2500,
  }));
}

if (import.meta.main) console.log(JSON.stringify(await measure(JSON.parse(Deno.args[0] ?? ""))));
