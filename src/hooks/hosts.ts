// Every host's adapter. After a change, run `deno task generate`.

import { requireChoice } from "../util/checks.ts";
import type { Adapter } from "./adapter.ts";
import { amazonQ } from "./hosts/amazon_q.ts";
import { antigravity } from "./hosts/antigravity.ts";
import { augment } from "./hosts/augment.ts";
import { claudeCode } from "./hosts/claude_code.ts";
import { cline } from "./hosts/cline.ts";
import { codebuddy } from "./hosts/codebuddy.ts";
import { codex } from "./hosts/codex.ts";
import { crush } from "./hosts/crush.ts";
import { cursor } from "./hosts/cursor.ts";
import { devin } from "./hosts/devin.ts";
import { droid } from "./hosts/droid.ts";
import { geminiCli } from "./hosts/gemini_cli.ts";
import { githubCopilot } from "./hosts/github_copilot.ts";
import { goose } from "./hosts/goose.ts";
import { grokBuild } from "./hosts/grok_build.ts";
import { kimiCode } from "./hosts/kimi_code.ts";
import { kiro } from "./hosts/kiro.ts";
import { openhands } from "./hosts/openhands.ts";
import { qoder } from "./hosts/qoder.ts";
import { qwenCode } from "./hosts/qwen_code.ts";
import { vscodeCopilot } from "./hosts/vscode_copilot.ts";
import { windsurf } from "./hosts/windsurf.ts";
import type { HostId } from "./types.ts";

/** The hosts that every release has known. Earlier releases took each other host for one of these. */
export const FIRST_HOSTS = {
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
} as const;

/** Where two signs are trusted equally, the earlier host wins. */
export const HOSTS: Readonly<Record<HostId, Adapter>> = {
  ...FIRST_HOSTS,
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
};

/** A host's adapter. Throws on an unknown id, since a typo would otherwise fail without a word. */
export function adapterFor(host: HostId | { id: HostId }): Adapter {
  const id = typeof host === "string" ? host : host?.id;
  requireChoice("host", id, Object.keys(HOSTS));
  return HOSTS[id];
}
