// Makes a stand-alone executable.
//
//   deno task compile [--target bun-linux-arm64] [--outfile dist/is-ai-agent]

import { parseArgs } from "node:util";
import { fromRoot, run, runtimePaths } from "../support/project.ts";

const { values } = parseArgs({
  args: Deno.args,
  options: {
    target: { type: "string" },
    outfile: { type: "string", default: fromRoot("dist/is-ai-agent") },
  },
});

await run([
  runtimePaths().bun,
  "build",
  "--compile",
  // It then starts in about two thirds of the time.
  "--bytecode",
  "--format=esm",
  "--minify",
  // It is a native program of its own, and the executable has no files for it to bundle anyway.
  "--external=esbuild",
  // Without these two, a project's .env or bunfig.toml would change the answer.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  '--define=SUPERVISOR_FLAG="--internal-supervisor"',
  ...values.target ? [`--target=${values.target}`] : [],
  `--outfile=${values.outfile}`,
  "scripts/compile/executable.ts",
]);
