// steering_guard.mjs, as a script of its own.

import { runHook } from "is-ai-agent/hooks";
import { handlers, options } from "./steering_guard.mjs";

await runHook(options, handlers);
