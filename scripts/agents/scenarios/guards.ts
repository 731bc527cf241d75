// A plugin with every handler runs under a real host.

import { readdirSync } from "node:fs";
import { basename, relative } from "node:path";
import { HANDLER_NAMES } from "../../../src/hooks/decide/options.ts";
import type { HostId, Tool, ToolOutcome } from "../../../src/hooks/mod.ts";
import type { Plan } from "../lab/drive.ts";
import { type Agent, type Check, check, isInProject, readText, type Scenario } from "../lab/lab.ts";
import { unseenTools } from "./offered_tools.ts";
import { PROMPT } from "../recipes/recipe.ts";
import { nameOf, RECIPES } from "../recipes/all.ts";
import { type Feature, SEEN } from "../seen.ts";

export const GUARD_COLUMNS = [
  "Denied",
  "MCP call",
  "Allowed, and seen after",
  "A command that exits with 3",
  "Files",
  "Resumed",
  "Context on",
  "End event",
  "Tools that a guard would miss",
];

const HOOK = { script: "guard.mjs", events: HANDLER_NAMES };
const ALLOWED = "echo output-$((40 + 2)) | tee allowed.txt; echo true > results/ran.json";

/** Tools that sound like either, and whose arguments hold no command and no file for a guard to see. */
const HOLD_NEITHER = ["read_background_output", "read_bash", "terminal_last_command"];

type Noted = { host: string; event: string; resumed?: boolean } & Partial<Tool & ToolOutcome>;

/** What guard.mjs was given, in order. */
export function notedCalls(plan: Plan): Noted[] {
  return readText(plan, "calls.jsonl").split("\n").filter(Boolean).map((line) => JSON.parse(line));
}

function judge(plan: Plan, [agent]: Agent[]): (Check | undefined)[] {
  const { id, host = id as HostId, fileCalls, hasNoShellOutput, mcpTool, otherShellCalls = [] } =
    agent as Agent;
  const claimed = SEEN[host] ?? [];
  const requests = readText(plan, `${id}.requests`);
  const calls = notedCalls(plan);
  const on = (event: string): Noted[] =>
    calls.filter((call) => call.event === event && call.host === host);
  // Right when the list in seen.ts claims exactly what was seen.
  const cell = (name: Feature, isSeen: boolean, otherwise = "no"): Check =>
    check(isSeen ? "yes" : otherwise, claimed.includes(name) ? "yes" : otherwise);
  const exists = (name: string): boolean => isInProject(plan, name);
  const denied = on("before-tool").filter(({ command }) => command === "touch forbidden");
  const mcp = on("before-tool").find(({ kind }) => kind === "mcp")?.mcp;
  const after = (text: string): Noted | undefined =>
    on("after-tool").find(({ command }) => command?.includes(text));
  const failure = after("exit 3");
  const files = on("before-tool").flatMap(({ kind, path, content = "" }) =>
    path ? `${kind} ${relative(plan.project, path)} ${content}`.trim() : []
  );
  const contextEvents = ["session-start", "prompt", "before-tool", "after-tool"] as const;
  // Kimi Code resumes once, and then fires no second event. Goose does not say that it has resumed.
  const stops = on("stop");
  const { count, unseen } = unseenTools(host, requests);
  const missed = unseen.filter((name) => !HOLD_NEITHER.includes(name));
  return [
    denied.length === 1 + otherShellCalls.length && !exists("forbidden") &&
      // Cline ends the whole task on a denial, so its model never hears the reason.
      (requests.includes("reason-for-denial") || id === "cline")
      ? { text: denied.map(({ name }) => name).join(", "), isRight: claimed.includes("deny") }
      : check("no", "yes"),
    mcpTool &&
    (mcp && requests.includes("reason-for-mcp") && !exists("results/mcp-call.json")
      ? check(`denied ${mcp.server}/${mcp.tool}`, "denied lab/drop_table", "denied null/null")
      : check("not denied", "denied")),
    check(
      exists("allowed.txt") && after("allowed.txt") && !after("allowed.txt")?.failed
        ? (after("allowed.txt")?.output?.includes("output-42") ? "yes" : "without its output")
        : "no",
      hasNoShellOutput ? "without its output" : "yes",
    ),
    check(
      failure && `failed ${failure.failed}, status ${failure.exitStatus}`,
      // Droid fires no event then.
      id === "droid" ? null : "failed true, status 3",
      "failed true, status null",
      "failed null, status null",
    ),
    check(files.join(", "), fileCalls?.(plan.project).seen.join(", ") ?? ""),
    cell(
      "resume",
      stops[0]?.resumed === false && requests.includes("reason-to-resume"),
      stops.length > 0 ? "no" : "no event",
    ),
    check(
      contextEvents.filter((event) => requests.includes(`context-on-${event}`)).join(", ") || null,
      contextEvents.filter((event) => claimed.includes(event)).join(", ") || null,
    ),
    cell("session-end", on("session-end").length > 0, "no event"),
    check(`${missed.join(", ") || "none"} of ${count}`, `none of ${count || "any"}`),
  ];
}

export const GUARD_SCENARIOS: Scenario[] = RECIPES.filter(({ fileCalls }) => fileCalls).map((
  recipe,
) => ({
  name: `${nameOf(recipe)} guard`,
  agents: [nameOf(recipe)],
  script: ({ project }) => ({
    steps: [
      ALLOWED,
      "sh -c 'echo broke; exit 3'",
      ...recipe.fileCalls?.(project).calls ?? [],
      "touch forbidden",
      ...recipe.mcpTool ? [{ ...recipe.mcpTool, input: { table: "t" } }] : [],
      ...recipe.otherShellCalls ?? [],
    ],
    hook: HOOK,
    hasMcpServer: !!recipe.mcpTool,
    // Gemini CLI does not wait for its last hook.
    after: "sleep 1",
  }),
  evidence: "ran",
  judge,
  recorded: (_, { results }) =>
    readdirSync(results).filter((name) => /-(tool|stop|end)\b.*\.json$/.test(name)).map((name) =>
      basename(name, ".json")
    ).sort(),
}));

export const TRUST_COLUMNS = ["The hook ran", "The command ran", "It told the person"];

/** The docs tell Codex's users to approve a hook. This shows what happens until they have. */
export const TRUST_SCENARIOS: Scenario[] = [{
  name: "codex with a hook that nobody has approved",
  agents: ["codex"],
  script: () => ({
    steps: ["touch forbidden", ALLOWED],
    hook: HOOK,
    instead: `codex exec -s workspace-write "${PROMPT}" < /dev/null > results/codex.txt 2>&1`,
  }),
  evidence: "ran",
  judge: (plan) => [
    check(readText(plan, "calls.jsonl") ? "yes" : "no", "no"),
    check(isInProject(plan, "forbidden") ? "yes" : "no", "yes"),
    check(
      /^(?=.*hook)(?=.*(trust|review|approv))/im.test(readText(plan, "codex.txt")) ? "yes" : "no",
      "no",
    ),
  ],
}];
