import type { Adapter } from "../adapter.ts";
import { numberIn, recordOf } from "../../read/values.ts";
import { ALL_EVENTS, claudeLike } from "./claude_code.ts";
import { hookVariables, nestedDenial, plainHook } from "../common.ts";
import type { Setup } from "../setup.ts";

export const kimiCode: Adapter = {
  ...claudeLike,
  name: "Kimi Code",
  signs: [
    { trust: "payload", field: "client_type", test: (type) => type.startsWith("kimi") },
    ...hookVariables("KIMI_PLUGIN_ROOT"),
  ],
  events: ALL_EVENTS,
  folders: [{ variable: "KIMI_CODE_HOME" }, { name: ".kimi-code" }],
  read: ({ error }) => ({
    exitStatus: numberIn(recordOf(error).message, /Command failed with exit code: (\d+)\.$/),
  }),
  // It gives all of stdout to the model, even `{}`.
  context: { prompt: "stdout" },
  denyPrompt: nestedDenial,
  resume: nestedDenial,
  message: undefined,
};

export const kimiCodeSetup = (): Setup => ({
  // It refuses its whole configuration if a time limit is over 600 s.
  hook: ({ timeoutMs, ...settings }) =>
    plainHook({ ...settings, timeoutMs: timeoutMs && Math.min(timeoutMs, 600_000) }),
  manifest: (hooks) => hooks.map(([event, hook]) => ({ event, ...hook as object })),
  user: "config.toml",
  pastedInto: "config.toml",
  program: "kimi",
});
