// Every host. After a change, run `deno task generate`.

import { requireChoice } from "../../util/checks.ts";
import type { Adapter } from "./adapter.ts";
import { amazonQ, amazonQSetup } from "./own_format/amazon_q.ts";
import { antigravity, antigravitySetup } from "./own_format/antigravity.ts";
import { augment, augmentSetup } from "./claude_like/augment.ts";
import { claudeCode, claudeCodeSetup } from "./claude_like/claude_code.ts";
import { cline, clineSetup } from "./own_format/cline.ts";
import { codebuddy, codebuddySetup } from "./claude_like/codebuddy.ts";
import { codex, codexSetup } from "./claude_like/codex.ts";
import { crush, crushSetup } from "./own_format/crush.ts";
import { cursor, cursorSetup } from "./own_format/cursor.ts";
import { devin, devinSetup } from "./claude_like/devin.ts";
import { droid, droidSetup } from "./claude_like/droid.ts";
import { geminiCli, geminiCliSetup } from "./own_format/gemini_cli.ts";
import { githubCopilot, githubCopilotSetup } from "./own_format/github_copilot.ts";
import { goose, gooseSetup } from "./own_format/goose.ts";
import { grokBuild, grokBuildSetup } from "./claude_like/grok_build.ts";
import { kimiCode, kimiCodeSetup } from "./claude_like/kimi_code.ts";
import { kiro, kiroSetup } from "./own_format/kiro.ts";
import { openhands, openhandsSetup } from "./own_format/openhands.ts";
import { qoder, qoderSetup } from "./claude_like/qoder.ts";
import { qwenCode, qwenCodeSetup } from "./claude_like/qwen_code.ts";
import { vscodeCopilot, vscodeCopilotSetup } from "./claude_like/vscode_copilot.ts";
import { windsurf, windsurfSetup } from "./own_format/windsurf.ts";
import type { Setup } from "./setup.ts";
import type { HostId } from "../types.ts";
import { kiloCode, kiloCodeSetup, openCode, openCodeSetup } from "./in_process/opencode.ts";
import { pi, piSetup } from "./in_process/pi.ts";

/** Where two signs are trusted equally, the earlier host wins. */
export const HOSTS: Readonly<Record<HostId, Adapter>> = {
  "claude-code": claudeCode,
  "grok-build": grokBuild,
  "github-copilot": githubCopilot,
  "vscode-copilot": vscodeCopilot,
  codebuddy,
  codex,
  qoder,
  droid,
  "kimi-code": kimiCode,
  // Before Gemini CLI, whose variables it sets too.
  "qwen-code": qwenCode,
  "gemini-cli": geminiCli,
  cursor,
  goose,
  crush,
  openhands,
  augment,
  windsurf,
  cline,
  kiro,
  "amazon-q-cli": amazonQ,
  antigravity,
  devin,
  opencode: openCode,
  "kilo-code": kiloCode,
  pi,
};

/** Apart from `HOSTS`, so that a guard's bundle leaves it out. */
export const SETUPS: Readonly<Record<HostId, () => Setup>> = {
  "amazon-q-cli": amazonQSetup,
  antigravity: antigravitySetup,
  augment: augmentSetup,
  "claude-code": claudeCodeSetup,
  cline: clineSetup,
  codebuddy: codebuddySetup,
  codex: codexSetup,
  crush: crushSetup,
  cursor: cursorSetup,
  devin: devinSetup,
  droid: droidSetup,
  "gemini-cli": geminiCliSetup,
  "github-copilot": githubCopilotSetup,
  goose: gooseSetup,
  "grok-build": grokBuildSetup,
  "kilo-code": kiloCodeSetup,
  "kimi-code": kimiCodeSetup,
  kiro: kiroSetup,
  opencode: openCodeSetup,
  openhands: openhandsSetup,
  pi: piSetup,
  qoder: qoderSetup,
  "qwen-code": qwenCodeSetup,
  "vscode-copilot": vscodeCopilotSetup,
  windsurf: windsurfSetup,
};

/** A host's adapter. Throws on an unknown id, since a typo would otherwise fail without a word. */
export function adapterFor(host: HostId | { id: HostId }): Adapter {
  const id = typeof host === "string" ? host : host?.id;
  requireChoice("host", id, Object.keys(HOSTS));
  return HOSTS[id];
}
