import { entryFor } from "../core/engine.ts";
import { AGENTS } from "../core/catalogue.ts";
import type { AgentInfo, Condition } from "../core/types.ts";
import { write } from "../system/runtime/stdio.ts";
import { jsonLine } from "../util/text.ts";
import type { Args } from "./args.ts";
import { conditionText } from "./conditions.ts";
import { formatTable } from "./table.ts";

function agentRows({ id, name, markers, file, programs }: AgentInfo): string[][] {
  const signs = markers.map((marker) => [marker.evidence, conditionText(marker)]);
  if (file) signs.push(["", `file ${file}`]);
  if (programs.length > 0) signs.push(["", `process ${programs.join(", ")}`]);
  if (signs.length === 0) signs.push(["", `AI_AGENT=${id}`]);
  return signs.map((sign, index) => index === 0 ? [id, name, ...sign] : ["", "", ...sign]);
}

/** JSON leaves out the tests that a condition does not have. */
function conditionJson(
  { variable, equals, contains, startsWith, notBlank, trimmed, and }: Condition,
): object {
  return {
    variable,
    equals,
    contains,
    starts_with: startsWith,
    not_blank: notBlank,
    trimmed,
    and: and?.map(conditionJson),
  };
}

function agentJson({ sessionVariables, ...agent }: AgentInfo): Record<string, unknown> {
  const markers = agent.markers.map((marker) => ({
    variable: marker.variable,
    rule: conditionText(marker),
    evidence: marker.evidence,
    rank: marker.rank,
    ...conditionJson(marker),
  }));
  return {
    ...agent,
    markers,
    session_variables: sessionVariables,
    becomes: entryFor(agent.id)?.becomes,
  };
}

/** `is-ai-agent list`: the catalogue. */
export function listCommand({ flags }: Args): number {
  write(
    "stdout",
    flags.get("output") === "json"
      ? jsonLine(AGENTS.map(agentJson))
      : formatTable([["ID", "NAME", "EVIDENCE", "MARKER"], ...AGENTS.flatMap(agentRows)]),
  );
  return 0;
}
