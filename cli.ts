/**
 * The `is-ai-agent` command. It exits with 0 under an agent, 1 under none and 2
 * on an error. Run it with `--help` for the rest.
 *
 * @module
 */

import { main } from "./src/cli/main.ts";
import { globals } from "./src/system/runtime.ts";

const { Deno } = globals;
const status = await main(Deno ? Deno.args : globalThis.process.argv.slice(2));
(Deno ?? globalThis.process).exitCode = status;
