// Checks every tool that a host offers its model. That finds a new tool which a guard would not see.

import { usualFacts } from "../../../src/hooks/read/usual_facts.ts";
import { HOSTS } from "../../../src/hooks/hosts/table.ts";
import type { HostId } from "../../../src/hooks/mod.ts";
import { toolsOf } from "../../../src/hooks/read/tool.ts";
import { attempt } from "../../../src/util/errors.ts";

interface Schema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  items?: Schema;
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
}

interface Offered {
  name: string;
  description: string;
  schema: Schema;
}

/**
 * A tool's own words for running a command or touching a file. They are judged apart from the
 * package's rules, which go by the names of arguments.
 */
const DOES_EITHER =
  /\b(runs?|executes?|sends?|writes?|reads?|edits?|creates?|deletes?|modif\w+)\b[^.\n]{0,40}\b(commands?|files?|shell|terminal|stdin)\b/i;
const TAKES_EITHER =
  /^[^.\n]{0,40}\b((shell|bash|terminal) command|command to (run|execute)|(file|absolute|relative) path|path (to|of))\b/i;

/** The tools of any of the four request formats. */
function toolsIn(tools: unknown): Offered[] {
  return [tools ?? []].flat().flatMap((given) => {
    const tool = given as Record<string, unknown>;
    const inner = tool.functionDeclarations ?? tool.function ?? tool.tools;
    if (inner) return toolsIn(inner);
    const schema = tool.parameters ?? tool.input_schema ?? tool.parametersJsonSchema;
    const description = String(tool.description ?? "");
    return schema ? [{ name: String(tool.name), description, schema: schema as Schema }] : [];
  });
}

/** A value with every argument filled in. */
function sampleOf(schema: Schema): unknown {
  const { type, properties, items, anyOf } = schema;
  if (anyOf?.[0]) return sampleOf(anyOf[0]);
  if (properties) {
    return Object.fromEntries(
      Object.entries(properties).map(([key, each]) => [key, sampleOf(each)]),
    );
  }
  if (items) return [sampleOf(items)];
  return schema.enum?.[0] ?? (/string/i.test(String(type)) ? "sample" : 1);
}

function takesEither({ description = "", properties = {}, items, anyOf = [] }: Schema): boolean {
  return TAKES_EITHER.test(description) ||
    [...Object.values(properties), ...items ? [items] : [], ...anyOf].some(takesEither);
}

/** The tools in these requests that say they run a command or touch a file, and that we call `other`. */
export function unseenTools(host: HostId, requests: string): { count: number; unseen: string[] } {
  const offered = new Map(
    requests.split("\n").flatMap((line) => toolsIn(attempt(() => JSON.parse(line).tools)))
      .map((tool) => [tool.name, tool]),
  );
  const place = { folder: () => "/p", home: () => "/h" };
  const unseen = [...offered.values()].filter(({ name, description, schema }) => {
    if (!DOES_EITHER.test(description.split(/\.\s/)[0] ?? "") && !takesEither(schema)) return false;
    const facts = usualFacts({ tool_name: name, tool_input: sampleOf(schema) });
    return (attempt(() => toolsOf(facts, HOSTS[host], place, "/p"))?.[0]?.kind ?? "other") ===
      "other";
  });
  return { count: offered.size, unseen: unseen.map(({ name }) => name) };
}
