// The guard that `hooks install` writes where there is none, and the layout of new files.

import { textIn } from "../hooks/internal.ts";
import { hooksCommandLine } from "../system/runtime/runtimes.ts";
import type { Scope } from "./guard.ts";

/** Its name, at the top of the project or in the home folder. */
export const STARTER_FILE = "guard.mjs";

/** One level of indentation for a new file. By default Biome wants tabs, and Prettier two spaces. */
export function indentIn({ top }: Scope): string {
  const biome = textIn(top, "biome.json") ?? textIn(top, "biome.jsonc");
  const usesBiome = biome !== undefined || textIn(top, "package.json")?.includes("@biomejs/biome");
  return usesBiome && !/"indentStyle"\s*:\s*"space"/.test(biome ?? "") ? "\t" : "  ";
}

/** Its text. Prettier and Biome leave it as it is. */
export function starterText(scope: Scope): string {
  const install = hooksCommandLine(scope.isUsers ? "install --user" : "install");
  return `// AI coding agents ask this guard before each tool call.
// A change here applies only after you run: ${install}
import {
  changesGuard,
  forcesPush,
  killsByName,
  removesOutside,
  saveWork,
  touchesSecret,
  wipesData,
} from "is-ai-agent/commands";

export const options = { plugin: "guard" };

export const handlers = {
  beforeTool({ tool }) {
    // Each rule gives a reason, or nothing.
    const deny =
      touchesSecret(tool) ?? forcesPush(tool) ?? removesOutside(tool);
    if (deny) return { deny };
    // saveWork records uncommitted files in git before a call may discard them.
    return {
      ...saveWork(tool),
      ask: wipesData(tool) ?? killsByName(tool) ?? changesGuard(tool),
    };
  },
};
`.replace(/^( {2})+/gm, (spaces) => indentIn(scope).repeat(spaces.length / 2));
}
