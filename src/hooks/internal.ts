// What `hooks install` and the bundles that it makes share with the hooks. None of it is public.

export { type BundleFacts, fingerprint } from "./bundle/facts.ts";
export { runBundle } from "./bundle/run_bundle.ts";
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
export { bundleLines, type Start, startFailed } from "./register/bundle_lines.ts";
export { hooksFor, manifestOf, MARGIN_MS } from "./register/manifest.ts";
