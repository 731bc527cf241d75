import type { Adapter } from "../adapter.ts";
import { bridged, bridgedSetup } from "./bridge.ts";
import { inFolder, type Setup, TRUST_STEP } from "../setup.ts";
import { foldersFrom } from "../../../system/runtime/paths.ts";
import { connectPi } from "./pi_plugin.ts";

export const pi: Adapter = {
  ...bridged("pi"),
  name: "Pi",
  folders: [{ variable: "PI_CODING_AGENT_DIR" }, { name: ".pi/agent" }],
  tools: { shell: ["bash", "powershell"], read: ["read"], edit: ["write", "edit"] },
  ask: (ask) => ({ ask }),
};

export const piSetup = (): Setup => ({
  ...bridgedSetup("pi", connectPi),
  refusal: `return (pi) => pi.on("tool_call", () => ({ block: true, reason }));`,
  ...inFolder(".pi", "extensions/NAME.js", "pi"),
  readsFromSubfolder: false,
  trustStep: TRUST_STEP,
  trusts: (project, { setting, userFolder }) =>
    foldersFrom(project).map((folder) => setting(`${userFolder}/trust.json`, folder))
      .find((decision) => typeof decision === "boolean") ??
      setting(`${userFolder}/settings.json`, "defaultProjectTrust") === "always",
});
