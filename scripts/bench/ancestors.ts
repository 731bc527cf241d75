// What reading the process tree costs.

import { walkProcessTree } from "../../src/system/processes/walk.ts";
import { capture, writeFile } from "../support/project.ts";
import { type Bench, benchEnv, listed, medians, type Row, runtimeCommands } from "./measure.ts";

/** Ten processes are above each sample. It is the first call, or the second. */
function sampler(
  bench: Bench,
  runtime: string[],
  calls: string,
  index: 0 | 1,
  hasAgent: boolean,
): () => Promise<number> {
  const code = `import { detect } from "is-ai-agent";
    import { detectAncestors, detectCaller } from "is-ai-agent/ancestors";
    const time = (start = performance.now()) => (${calls}, performance.now() - start);
    console.log(JSON.stringify([time(), time()]));`;
  const probe = writeFile(bench.dir, `tree/${calls.replace(/\W/g, "")}.js`, code);
  const nest = writeFile(
    bench.dir,
    "nest.sh",
    'n=$1; shift; if [ "$n" -gt 1 ]; then sh "$0" $((n - 1)) "$@"; else "$@"; fi; :',
  );
  // This process and those above it count too.
  const shells = Math.max(1, 9 - walkProcessTree().processes.length);
  const argv = ["sh", nest, String(shells), ...runtime, probe];
  return async () =>
    JSON.parse(await capture(argv, { cwd: bench.dir, env: benchEnv(bench, hasAgent) }))[index];
}

/** For each runtime: `detectAncestors()`, and `detectCaller()` beside the two calls that it stands for. */
export async function ancestorRows(bench: Bench): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, runtime] of Object.entries(runtimeCommands())) {
    const { first, second, caller, both } = await medians(bench.rounds, {
      first: sampler(bench, runtime, "detectAncestors()", 0, false),
      second: sampler(bench, runtime, "detectAncestors()", 1, false),
      caller: sampler(bench, runtime, "detectCaller()", 0, true),
      both: sampler(bench, runtime, "detectAncestors(), detect()", 0, true),
    });
    rows.push({
      measure: `First \`detectAncestors()\`, ${name}`,
      ours: `${first.toFixed(1)} ms`,
      against: listed({ "second call": second }, "ms"),
      value: first,
      unit: "ms",
      target: 2,
    }, {
      measure: `First \`detectCaller()\`, ${name}`,
      ours: `${caller.toFixed(1)} ms`,
      against: listed({ "`detectAncestors()` and `detect()`": both }, "ms"),
      value: caller / both,
      unit: "×",
      target: 1.2,
    });
  }
  return rows;
}
