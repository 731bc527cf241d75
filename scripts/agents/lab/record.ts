// Turns a run into fixtures that differ only when the agent does.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fromRoot } from "../../support/project.ts";
import type { Plan } from "./drive.ts";
import { type Agent, pythonFolder, readResult, type Scenario, type Seen } from "./lab.ts";

const SHELL_NOISE = /^(_|OLDPWD|PATH|PWD|SHLVL|GIT_CONFIG_.*|VSCODE_NLS_CONFIG|LS_COLORS)$/;
const SECRET_NAME = /TOKEN|KEY|SECRET|PASS|CREDENTIAL|AUTH|COOKIE|PROXY|SSH_COMMAND|JAVA_TOOL/i;
const LONGEST_ARGV = 8;

interface Fixture extends Record<string, unknown> {
  name: string;
}

/** Replaces paths, and whatever changes from run to run. Ids that were equal stay equal. */
export function scrubber(
  scenario: string,
  paths: Record<string, string>,
): (text: string) => string {
  const ids: string[] = [];
  // Tests mix fixtures, so two scenarios must not share a session id.
  const start = createHash("sha256").update(scenario).digest("hex").slice(0, 8);
  function stableId(id: string): string {
    if (!ids.includes(id)) ids.push(id);
    return `${start}-0000-4000-8000-${String(ids.indexOf(id) + 1).padStart(12, "0")}`;
  }
  // Some agents name a folder after the project's path, with dashes for slashes.
  const dashed = (path: string): string => path.replace(/[^a-z\d]/gi, "-");
  return (text) =>
    Object.entries(paths)
      .reduce(
        (result, [from, to]) => result.replaceAll(from, to).replaceAll(dashed(from), dashed(to)),
        text,
      )
      .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, stableId)
      .replace(/\d{4}([-/])\d\d\1\d\d(T[\d:.-]+(Z|\+\d\d:\d\d)|T\d\d(-\d\d(?=-)){1,2})?/g, "DATE")
      .replace(/(?<![\da-f])([\da-f]{16,}|(?<=DATE-|@)[\da-f]{8}(?![\da-f-]))/g, "HASH")
      .replace(/(127\.0\.0\.1:|old-space-size=)\d+|(?<=\/)\d+(?=\.sock)/g, (_, lead = "") =>
        `${lead}1`)
      .replace(/(?<=ses_)\w{20,}|\d{8}_\d{6}_[\da-f]{6}/g, start)
      .replace(/(?<=call_)[\da-f]{8}|(?<=toolu_)\d+_\w+/g, "1")
      .replace(
        /(?<=("(timestamp|elapsed_time|\w*duration_ms|durationMs)":"?|PGID: |tmux-\d+\/\w+,))[\d.]+/g,
        "1",
      )
      .replace(/(?<=\/var\/tmp\/[\w-]+-)[a-zA-Z\d]{6}\b/g, "RANDOM");
}

/** What the agent added to the environment that we gave it, without secrets. */
export function addedVariables(
  env: Record<string, string>,
  given: Record<string, string>,
): Record<string, string> {
  const names = Object.keys(env).filter((name) =>
    env[name] !== given[name] && !SHELL_NOISE.test(name)
  );
  return Object.fromEntries(
    names.sort().map((name) => {
      const value = env[name] ?? "";
      return [
        name,
        value && SECRET_NAME.test(name)
          ? "placeholder-secret"
          : name.endsWith("_PID")
          ? "1"
          : value,
      ];
    }),
  );
}

function ancestorsOf({ ancestors }: Seen): string[][] {
  return ancestors.filter((argv) => !argv.some((word) => word.endsWith("/drive.ts")))
    .map((argv) => argv.map((word) => word.replace(/^\/.*\/(?=bun(\.exe)?$)/, "")))
    // A sandbox's arguments hold the password of its proxy.
    .map((argv) => argv[0]?.endsWith("bwrap") ? argv.slice(0, 1) : argv)
    .map((argv) => argv.includes("-c") ? [...argv.slice(0, argv.indexOf("-c") + 1), "probe"] : argv)
    .map((argv) => argv.slice(0, LONGEST_ARGV).map((word) => word.length > 300 ? "(cut)" : word));
}

/** The fixtures of one run. What they expect comes from the recipes, not from our answer. */
export function fixturesOf(
  scenario: Scenario,
  plan: Plan,
  agents: Agent[],
  nodeFolder: string,
): Fixture[] {
  const [agent, outer] = agents.toReversed() as [Agent, Agent?];
  const ids = agents.toReversed().map(({ id }) => id);
  const given = readResult<Record<string, string>>(plan, "given") ?? {};
  const scrub = scrubber(scenario.name, {
    [plan.home]: "/home/user",
    [given.TMPDIR ?? "/tmp"]: "/var/tmp",
    [dirname(plan.probe)]: "/opt/probe",
    [nodeFolder]: "/usr/local/bin",
    [pythonFolder(scenario)]: "/opt/python",
    ...Object.fromEntries(agents.map(({ folder }) => [folder, "/usr/lib"])),
  });
  return (scenario.recorded?.(agents, plan) ?? []).flatMap((result) => {
    const seen = readResult(plan, result);
    if (!seen) return [];
    const part = result.replace(`${agent.id}-`, "");
    const surface = { shell: outer ? "nested" : "shell-tool", person: "person" }[part] ?? "hook";
    const isUnmarked = agent.isUnmarked || (surface === "hook" && agent.hasUnmarkedHooks);
    // OpenHands runs commands in tmux, but its hooks as its own children.
    const hasNoProcess = agent.hasNoProcess && !(surface === "hook" && agent.hasUnmarkedHooks);
    const fixture = {
      name: `${scenario.name}: ${part}`,
      agent: agent.id,
      host: surface === "hook" ? agent.host : undefined,
      outer: outer?.id,
      package: agent.package,
      version: agent.version,
      surface,
      evidence: "captured",
      env: addedVariables(seen.env, given),
      ancestors: ancestorsOf(seen),
      terminal: seen.terminal,
      stdin: seen.stdin,
      clientInfo: seen.clientInfo &&
        { name: seen.clientInfo.name, version: seen.clientInfo.version },
      expect: {
        ...outer ? { oneOf: ids } : { id: isUnmarked ? null : agent.id },
        ...surface === "person" ? { caller: null } : {
          ancestors: hasNoProcess ? [] : ids,
          caller: hasNoProcess && isUnmarked ? null : agent.id,
        },
        event: seen.event,
        kind: seen.kind,
      },
      ...scenario.fixture?.(agents),
    };
    return [JSON.parse(scrub(JSON.stringify(fixture)))];
  });
}

/** Replaces the fixtures of these names in one file, and keeps the others. */
export function saveFixtures(fresh: Fixture[], name: string): void {
  const file = fromRoot(`tests/fixtures/${name}.json`);
  const old: Fixture[] = JSON.parse(readFileSync(file, "utf8"));
  const all = [...new Map([...old, ...fresh].map((fixture) => [fixture.name, fixture])).values()];
  writeFileSync(file, `${JSON.stringify(all, null, 1)}\n`);
}
