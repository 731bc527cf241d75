/**
 * The `is-ai-agent` command. It exits with 0 under an agent, 1 under none and 2
 * on an error. Run it with `--help` for the rest.
 *
 * @module
 */

import { main } from "./src/cli/main.ts";
import { prepareBuiltins } from "./src/system/runtime/builtins.ts";
import { ownArguments, setExitStatus } from "./src/system/runtime/self.ts";

await prepareBuiltins();
setExitStatus(await main(ownArguments()));
