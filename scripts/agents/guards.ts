// A plugin with every handler runs under a real host.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { EVENTS } from "../../src/hooks/host_entry.ts";
import { HOSTS } from "../../src/hooks/hosts.ts";
import type { HostId } from "../../src/hooks/mod.ts";
import { attempt } from "../../src/util/errors.ts";
import type { Plan } from "./drive.ts";
import { type Agent, type Check, check, type Scenario } from "./lab.ts";
import { nameOf, RECIPES } from "./recipes.ts";

export const GUARD_COLUMNS = [
  "Denied",
  "Allowed, and seen after",
  "Files",
  "Resumed",
  "Context on",
  "End event",
];

interface Noted {
  host: string;
  event: string;
  kind?: string;
  command?: string;
  path?: string;
  output?: string;
  resumed?: boolean;
}

function judge(plan: Plan, [agent]: Agent[]): Check[] {
  const { id, fileCalls, hasNoShellOutput } = agent as Agent;
  const { seen: claimed } = HOSTS[id as HostId];
  const text = (name: string): string =>
    attempt(() => readFileSync(join(plan.results, name), "utf8")) ?? "";
  const requests = text(`${id}.requests`);
  const calls: Noted[] = text("calls.jsonl").split("\n").filter(Boolean).map((line) =>
    JSON.parse(line)
  );
  const on = (event: string): Noted[] =>
    calls.filter((call) => call.event === event && call.host === id);
  // Right when the table of hosts claims exactly what was seen.
  const cell = (name: typeof claimed[number], isSeen: boolean, otherwise = "no"): Check =>
    check(isSeen ? "yes" : otherwise, claimed.includes(name) ? "yes" : otherwise);
  const hasRun = (name: string): boolean => existsSync(join(plan.project, name));
  const files = (event: string): string[] =>
    on(event).flatMap(({ kind, path }) => path ? `${kind} ${relative(plan.project, path)}` : []);
  const afterShell = on("after-tool").find(({ command }) => command?.includes("allowed.txt"));
  const expectedFiles = fileCalls?.(plan.project).seen.join(", ") ?? "";
  const contextEvents = ["session-start", "prompt", "before-tool", "after-tool"] as const;
  // Kimi Code resumes once, and then fires no second event.
  const stops = on("stop").map(({ resumed }) => resumed).join();
  return [
    cell("deny", !hasRun("forbidden") && requests.includes("reason-for-denial")),
    check(
      hasRun("allowed.txt") && afterShell
        ? (afterShell.output?.includes("output-42") ? "yes" : "without its output")
        : "no",
      hasNoShellOutput ? "without its output" : "yes",
    ),
    check(files("before-tool").join(", "), expectedFiles),
    cell(
      "resume",
      ["false", "false,true"].includes(stops) && requests.includes("reason-to-resume"),
      stops ? "no" : "no event",
    ),
    check(
      contextEvents.filter((event) => requests.includes(`context-on-${event}`)).join(", ") || null,
      contextEvents.filter((event) => claimed.includes(event)).join(", ") || null,
    ),
    cell("session-end", on("session-end").length > 0, "no event"),
  ];
}

export const GUARD_SCENARIOS: Scenario[] = RECIPES.filter(({ fileCalls }) => fileCalls).map((
  recipe,
) => ({
  name: `${nameOf(recipe)} guard`,
  agents: [nameOf(recipe)],
  script: ({ project }) => ({
    steps: [
      "touch forbidden",
      "echo output-$((40 + 2)) | tee allowed.txt; echo true > results/ran.json",
      ...recipe.fileCalls?.(project).calls ?? [],
    ],
    hook: { script: "guard.mjs", events: Object.values(EVENTS) },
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
