// Every host's adapter. After a change, run `deno task generate`.

import { requireChoice } from "../../util/checks.ts";
import type { Adapter } from "./adapter.ts";
import { amazonQ } from "./own_format/amazon_q.ts";
import { antigravity } from "./own_format/antigravity.ts";
import { augment } from "./claude_like/augment.ts";
import { claudeCode } from "./claude_like/claude_code.ts";
import { cline } from "./own_format/cline.ts";
import { codebuddy } from "./claude_like/codebuddy.ts";
import { codex } from "./claude_like/codex.ts";
import { crush } from "./own_format/crush.ts";
import { cursor } from "./own_format/cursor.ts";
import { devin } from "./claude_like/devin.ts";
import { droid } from "./claude_like/droid.ts";
import { geminiCli } from "./own_format/gemini_cli.ts";
import { githubCopilot } from "./own_format/github_copilot.ts";
import { goose } from "./own_format/goose.ts";
import { grokBuild } from "./claude_like/grok_build.ts";
import { kimiCode } from "./claude_like/kimi_code.ts";
import { kiro } from "./own_format/kiro.ts";
import { openhands } from "./own_format/openhands.ts";
import { qoder } from "./claude_like/qoder.ts";
import { qwenCode } from "./claude_like/qwen_code.ts";
import { vscodeCopilot } from "./claude_like/vscode_copilot.ts";
import { windsurf } from "./own_format/windsurf.ts";
import type { HostId } from "../types.ts";
import { kiloCode, openCode } from "./in_process/opencode.ts";
import { pi } from "./in_process/pi.ts";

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

/** A host's adapter. Throws on an unknown id, since a typo would otherwise fail without a word. */
export function adapterFor(host: HostId | { id: HostId }): Adapter {
  const id = typeof host === "string" ? host : host?.id;
  requireChoice("host", id, Object.keys(HOSTS));
  return HOSTS[id];
}
