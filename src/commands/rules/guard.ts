import { wordsOf } from "../../calls/arguments.ts";
import { displayValue } from "../../util/text.ts";
import { lineOf, type ToolCall } from "../call.ts";
import { namedInArguments, pathFinder } from "../files.ts";
import { hasWord } from "../programs/options.ts";
import { mayRunNext } from "../programs/wrappers.ts";
import { writtenBy } from "../programs/writes.ts";
import { realPath } from "../shell/disk.ts";
import type { Run } from "../shell/line.ts";
import { cleanedBy } from "./cleaned.ts";
import { comparable, foldersOf, isIn } from "./places.ts";
import { removalsIn } from "./removals.ts";
import { reasonFor, shown } from "./rule.ts";

/**
 * The files and folders that hold a guard or switch hooks on, in a project or the home folder. A test
 * checks that these cover every file that `hooks install` writes.
 */
// deno-fmt-ignore
const GUARDED = [
  ".agent-guards",
  ...[".claude", ".codebuddy", ".gemini", ".qwen", ".qoder", ".augment", ".factory"].flatMap((folder) =>
    [`${folder}/settings.json`, `${folder}/settings.local.json`]
  ),
  ...[".codex", ".cursor", ".factory", ".agents", ".openhands", ".windsurf", ".devin", ".gemini/config",
    ".codeium/windsurf"].map((folder) => `${folder}/hooks.json`),
  ".github/hooks", ".copilot/hooks", ".grok/hooks", ".kiro/hooks", ".clinerules/hooks", "documents/cline/hooks",
  ".opencode/plugins", ".config/opencode/plugins", ".kilo/plugins", ".config/kilo/plugins", ".pi/extensions",
  ".pi/agent/extensions", ".agents/plugins", ".aws/amazonq/cli-agents",
  ".codex/config.toml", ".kimi-code/config.toml", ".copilot/config.json", ".devin/config.json",
  ".config/devin/config.json", ".crush.json", ".config/crush/crush.json",
];
/** A tool of an MCP server with one of these in its name changes the files that it is given. */
const CHANGING_WORDS = ["write", "edit", "create", "delete", "remove", "move", "replace", "update"];

/** Whether a path is a guard's bundle or settings or, if `isRemoved`, a folder that holds them. */
function isGuarded(spelling: string, isRemoved: boolean, tool: ToolCall): boolean {
  const lower = `${spelling.toLowerCase()}/`;
  const holds = (ending: string): boolean =>
    ending.split("/").some((_, at, names) =>
      lower.endsWith(`/${names.slice(0, at + 1).join("/")}/`)
    );
  if (!GUARDED.some((ending) => lower.includes(`/${ending}/`) || (isRemoved && holds(ending)))) {
    return false;
  }
  // A trial in the temporary folder has such files too.
  const { project, home } = foldersOf(tool);
  const path = comparable(realPath(spelling));
  return [project, home].some((folder) => isIn(path, folder) || isIn(comparable(spelling), folder));
}

function runsInstaller({ fields, isDoubtful }: Run): boolean {
  const at = fields.findIndex(({ text }) => /(^|[\\/:])is-ai-agent([@\\/.]\S*)?$/.test(text));
  const args = fields.slice(at + 1);
  return at >= 0 && !isDoubtful && mayRunNext(fields.slice(0, at)) && hasWord(args, /^hooks$/) &&
    hasWord(args, /^(un)?install$/) && !hasWord(args, /^(--(check|dry-run|help)|-h)$/);
}

/** The paths that a call writes, and the paths that it removes or moves. */
function changedBy(tool: ToolCall): { written: string[]; removed: string[] } {
  const line = lineOf(tool);
  const pathsFor = pathFinder(tool);
  const isEditor = tool.kind === "edit" ||
    (tool.kind !== "read" &&
      wordsOf(tool.name ?? "").some((word) => CHANGING_WORDS.includes(word)));
  const runs = line?.runs.filter(({ isDoubtful, elsewhere }) => !isDoubtful && !elsewhere) ?? [];
  const byCommands = runs.flatMap(({ fields, cwd }) =>
    writtenBy(fields).map(({ field, isMoved }) => ({
      paths: pathsFor(field.pattern, cwd),
      isMoved,
    }))
  );
  const written = [
    ...isEditor ? namedInArguments(tool).paths : [],
    ...line?.named.flatMap(({ field, cwd, use }) =>
      use === "written" ? pathsFor(field.pattern, cwd) : []
    ) ?? [],
    ...byCommands.flatMap(({ paths }) => paths),
  ];
  const removed = [
    ...cleanedBy(tool).map(({ path }) => path),
    ...byCommands.flatMap(({ paths, isMoved }) => isMoved ? paths : []),
    ...removalsIn(tool).flatMap(({ path, target, match, hasWildcards }) =>
      path && target ? [path, ...hasWildcards ? pathsFor(target.pattern, match.place.cwd) : []] : []
    ),
  ];
  return { written, removed };
}

/**
 * The reason to ask the person before a call that writes or removes a guard's bundle or a host's hook
 * settings, or runs `hooks install` or `hooks uninstall`, or undefined.
 *
 * @example
 * ```ts
 * import { changesGuard } from "@sdairs/is-ai-agent/commands";
 * import { assert } from "@std/assert";
 *
 * assert(changesGuard({ command: "rm -rf .agent-guards", cwd: "/app" }));
 * assert(!changesGuard({ command: "git add .agent-guards", cwd: "/app" }));
 * ```
 */
export function changesGuard(tool: ToolCall): string | undefined {
  return reasonFor(tool, "guard", () => {
    const installer = lineOf(tool)?.runs.find(runsInstaller);
    if (installer) {
      return `${shown(installer.fields)} changes the guards that check this agent's calls.`;
    }
    const { written, removed } = changedBy(tool);
    // A write goes through a link, and a removal takes only the link.
    const path = written.flatMap((it) => [it, realPath(it)]).find((it) =>
      isGuarded(it, false, tool)
    ) ??
      removed.find((it) => isGuarded(it, true, tool));
    return path &&
      `This call changes ${displayValue(path)}, which decides what checks this agent's calls.`;
  });
}
