import type { Adapter } from "../adapter.ts";
import { claudeCode } from "./claude_code.ts";
import { groupHook, hookVariables } from "../common.ts";
import { inFolder, type Setup, TRUST_STEP } from "../setup.ts";

const CHINESE_EDITION = { variable: "QODER_SITE", equals: "CN" };

export const qoder: Adapter = {
  ...claudeCode,
  name: "Qoder",
  signs: [
    ...hookVariables("QODER_HOOK_SOURCE", "QODER_PLUGIN_ROOT", "QODER_PROJECT_DIR"),
    { trust: "inherited", variable: "QODER_SESSION_ID" },
  ],
  folders: [
    { variable: "QODER_PLUGIN_DATA", isData: true },
    { variable: "QODERCN_CONFIG_DIR", when: CHINESE_EDITION, isSuccessor: true },
    { name: ".qoder-cn", when: CHINESE_EDITION, isSuccessor: true },
    { variable: "QODER_CONFIG_DIR" },
    { name: ".qoder" },
  ],
  projectVariable: "QODER_PROJECT_DIR",
};

export const qoderSetup = (): Setup => ({
  hook: groupHook,
  onWindows: "powershell",
  ...inFolder(".qoder", "settings.json", "qodercli"),
  trustStep: TRUST_STEP,
  switches: { disableAllHooks: true, "hooksConfig.enabled": false },
});
