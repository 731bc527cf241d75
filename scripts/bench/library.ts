// What importing and calling the library costs.

import { build, stop } from "esbuild";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { capture, runtimePaths, writeFile } from "../support/project.ts";
import { serveAsJsr } from "./jsr.ts";
import { type Bench, benchEnv, listed, medians, type Row, runtimeCommands } from "./measure.ts";

/** Each package's own way to a yes or no, with `m` as its module. */
const CALLS = {
  "is-ai-agent": "m.isAiAgent()",
  "am-i-vibing": "m.isAgent()",
  "std-env": "m.isAgent",
  "@vercel/detect-agent": "(await m.determineAgent()).isAgent",
  floor: "m.answer",
};
type Package = keyof typeof CALLS;
const PEERS = ["am-i-vibing", "std-env", "@vercel/detect-agent"] as const;

/** What the tool has done before it imports a detector. The peers pay for what it has not. */
interface Start {
  name: string;
  code: string;
  hasAgent: boolean;
  hasTarget?: true;
}

const STARTS: Start[] = [
  { name: "no agent", code: "process.env.HOME;", hasAgent: false, hasTarget: true },
  { name: "agent", code: "process.env.HOME;", hasAgent: true },
  { name: "no agent, `process` not loaded", code: "", hasAgent: false },
  {
    name: "no agent, `node:process` imported",
    code: 'import process from "node:process"; process.env.HOME;',
    hasAgent: false,
  },
];

function importSampler(
  bench: Bench,
  runtime: string[],
  name: Package,
  { code: before, hasAgent }: Start,
  { specifier, env }: { specifier: string; env?: Record<string, string> } = { specifier: name },
): () => Promise<number> {
  // Deno loads a literal specifier's modules before the script starts, and so before the timer.
  const code = `${before}
    const specifier = "${specifier}";
    const start = performance.now();
    const m = await import(specifier);
    const answer = ${CALLS[name]};
    console.log(JSON.stringify([performance.now() - start, answer]));`;
  const argv = [...runtime, writeFile(bench.dir, `import/${name}.js`, code)];
  return async () => {
    const [time, answer] = JSON.parse(
      await capture(argv, { cwd: bench.dir, env: { ...benchEnv(bench, hasAgent), ...env } }),
    );
    if (name !== "floor" && answer !== hasAgent) throw new Error(`${name} gave the wrong answer`);
    return time;
  };
}

/** The import and first call, on each runtime and after each start. */
export async function importRows(bench: Bench): Promise<Row[]> {
  writeFile(
    bench.dir,
    "node_modules/floor/package.json",
    '{"name":"floor","type":"module","exports":"./mod.js"}',
  );
  writeFile(bench.dir, "node_modules/floor/mod.js", "export const answer = false;");
  const rows: Row[] = [];
  for (const [runtimeName, runtime] of Object.entries(runtimeCommands())) {
    for (const start of STARTS) {
      const samplers = Object.fromEntries(
        (Object.keys(CALLS) as Package[]).map((
          name,
        ) => [name, importSampler(bench, runtime, name, start)]),
      ) as Record<Package, () => Promise<number>>;
      const { "is-ai-agent": ours, floor, ...peers } = await medians(bench.rounds, samplers);
      rows.push({
        measure: `Import and first call, ${runtimeName}, ${start.name}`,
        ours: `${ours.toFixed(1)} ms`,
        against: listed({ ...peers, floor }, "ms"),
        value: ours / Math.min(...Object.values(peers)),
        unit: "×",
        ...start.hasTarget && { target: runtimeName === "Node" ? 0.65 : 0.5 },
      });
    }
  }
  return rows;
}

/** The same for the source, which Deno has cached from a stand-in for JSR. The peers come from npm. */
export async function jsrRows(bench: Bench): Promise<Row[]> {
  const runtime = runtimeCommands().Deno ?? [];
  await using jsr = serveAsJsr();
  const rows: Row[] = [];
  for (const start of STARTS.slice(0, 2)) {
    const { ours, ...peers } = await medians(bench.rounds, {
      ours: importSampler(bench, runtime, "is-ai-agent", start, jsr),
      ...Object.fromEntries(
        PEERS.map((name) => [name, importSampler(bench, runtime, name, start)]),
      ),
    });
    rows.push({
      measure: `Import and first call, Deno, the source from JSR, ${start.name}`,
      ours: `${ours.toFixed(1)} ms`,
      against: listed(peers, "ms"),
      value: ours / Math.min(...Object.values<number>(peers)),
      unit: "×",
      ...start.hasTarget && { target: 0.8 },
    });
  }
  return rows;
}

/** A call in a process that has made many, with no agent, so that every rule is tried. */
export async function laterCallRows(bench: Bench): Promise<Row[]> {
  function sampler(name: Package): () => Promise<number> {
    const code = `const m = await import("${name}");
      for (let i = 0; i < 2000; i++) ${CALLS[name]};
      const start = performance.now();
      for (let i = 0; i < 5000; i++) ${CALLS[name]};
      console.log((performance.now() - start) / 5);`;
    const argv = [runtimePaths().node, writeFile(bench.dir, `later/${name}.js`, code)];
    return async () => Number(await capture(argv, { env: benchEnv(bench, false) }));
  }
  const { ours, peer } = await medians(Math.ceil(bench.rounds / 4), {
    ours: sampler("is-ai-agent"),
    peer: sampler("am-i-vibing"),
  });
  return [{
    measure: "A later call, Node, no agent",
    ours: `${ours.toFixed(1)} µs`,
    against: listed({ "am-i-vibing": peer }, "µs"),
    value: ours / peer,
    unit: "×",
  }];
}

function unpackedFiles(dir: string, name: string): string[] {
  return readdirSync(join(dir, "node_modules", name), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

function packageRows(dir: string): Row[] {
  const kilobytes = (name: string): number =>
    unpackedFiles(dir, name).reduce((sum, file) => sum + statSync(file).size, 0) / 1000;
  const peers = Object.fromEntries(PEERS.map((name) => [name, kilobytes(name)]));
  const ours = kilobytes("is-ai-agent");
  const copies = unpackedFiles(dir, "is-ai-agent")
    .filter((file) => readFileSync(file, "utf8").includes("FIREBENDER_TERMINAL")).length;
  return [
    {
      measure: "The npm package, unpacked",
      ours: `${ours.toFixed(0)} kB`,
      against: listed(peers, "kB"),
      value: ours,
      unit: "kB",
    },
    {
      measure: "Its files that hold the markers",
      ours: `${copies}`,
      against: "",
      value: copies,
      unit: "files",
      target: 3,
    },
  ];
}

/** The size of a bundle that imports only `isAiAgent`, and of the package. */
export async function bundleRows({ dir }: Bench): Promise<Row[]> {
  const contents = 'import { isAiAgent } from "is-ai-agent"; console.log(isAiAgent());';
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: dir },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  });
  await stop();
  const { length } = gzipSync(outputFiles[0]?.contents ?? "");
  const measure = "A bundle of `isAiAgent`, minified and gzipped";
  return [{
    measure,
    ours: `${length} bytes`,
    against: "",
    value: length / 1000,
    unit: "kB",
    target: 4.5,
  }, ...packageRows(dir)];
}
