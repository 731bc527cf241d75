import type { AgentId } from "../../mod.ts";

/** Each peer's ids that differ from ours. The rest are the same. */
export const PEER_IDS: Record<string, Record<string, AgentId>> = {
  "am-i-vibing": {
    auggie: "augment",
    "bolt-agent": "bolt",
    "cursor-agent": "cursor",
    "gemini-agent": "gemini-cli",
    "replit-assistant": "replit",
    "vscode-copilot-agent": "github-copilot",
    "zed-agent": "zed",
  },
  "std-env": {
    auggie: "augment",
    claude: "claude-code",
    copilot: "github-copilot",
    gemini: "gemini-cli",
  },
  "@vercel/detect-agent": {
    "augment-cli": "augment",
    claude: "claude-code",
    gemini: "gemini-cli",
  },
};

/** A detector's answer in our ids. Two peers pass `AI_AGENT` on as it is, and get credit for that. */
export function inOurIds(detector: string, answer: string): string {
  const name = answer.split(/[_@/]/)[0] ?? "";
  return PEER_IDS[detector]?.[name] ?? name;
}
