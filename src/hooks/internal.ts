// What `hooks install` and the bundles that it makes share with the hooks. None of it is public.

export { type BundleFacts, fingerprint, textIn } from "./bundle/facts.ts";
export { type Connection, enterBundle } from "./bundle/entry.ts";
export { bridgeFor } from "./hosts/in_process/bridge.ts";
export { GUARD_LIMIT_MS } from "./decide/options.ts";
export { firstFolder } from "./hosts/detect_host.ts";
export type {
  Obstacle,
  Placement,
  RegisteredHook,
  SampleCall,
  Setup,
  Survey,
} from "./hosts/setup.ts";
export { TRUST_STEP } from "./hosts/setup.ts";
export { HOSTS, SETUPS } from "./hosts/table.ts";
export { EVENTS } from "./read/event.ts";
export { bundleLines, type Start } from "./register/bundle_lines.ts";
export { GUARD_FAILED, hooksFor, manifestOf, MARGIN_MS } from "./register/manifest.ts";
