// Builds esm/ with tsc, which needs only the npm registry. `npm pack` and git installs use this.

import { rmSync } from "node:fs";
import { fromRoot, run, which } from "../support/project.ts";
import { finishBuild } from "./finish.ts";

rmSync(fromRoot("esm"), { recursive: true, force: true });
await run([which("node"), fromRoot("node_modules/typescript/bin/tsc"), "-p", "tsconfig.npm.json"]);
await finishBuild(fromRoot("esm"));
