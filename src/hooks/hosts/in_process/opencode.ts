import type { Adapter } from "../adapter.ts";
import { inFolder, type Setup } from "../setup.ts";
import { bridged, bridgedSetup } from "./bridge.ts";
import { connectOpenCode } from "./opencode_plugin.ts";

/** It answers both versions of OpenCode, each of which would go on in silence without the plugin. */
const REFUSAL = `const deny = async () => { throw new Error(reason); };
    const server = () => ({ "tool.execute.before": deny });
    return { id: ID, server, setup: ({ tool }) => tool.hook("execute.before", deny) };`;

function fork(id: "opencode" | "kilo-code", name: string, folder: string): Adapter {
  return {
    ...bridged(id),
    name,
    folders: [{ variable: "XDG_CONFIG_HOME", name: folder }, { name: `.config/${folder}` }],
    tools: {
      shell: ["bash", "shell"],
      read: ["read"],
      edit: ["write", "edit", "apply_patch", "patch"],
      keys: { apply_patch: ["patchText"], patch: ["patchText"] },
    },
  };
}

export const openCode: Adapter = fork("opencode", "OpenCode", "opencode");
export const kiloCode: Adapter = fork("kilo-code", "Kilo Code", "kilo");

export const openCodeSetup = (): Setup => ({
  ...bridgedSetup("opencode", connectOpenCode),
  refusal: REFUSAL,
  ...inFolder(".opencode", "plugins/NAME.js", "opencode"),
  signs: [".opencode", "opencode.json"],
  readsFromSubfolder: true,
});

export const kiloCodeSetup = (): Setup => ({
  ...bridgedSetup("kilo-code", connectOpenCode),
  refusal: REFUSAL,
  ...inFolder(".kilo", "plugins/NAME.js", "kilo"),
  readsFromSubfolder: true,
});
