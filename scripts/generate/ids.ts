// The AgentId type. `deno doc` and JSR refuse a union that is derived from the catalogue's value.

import { CATALOGUE } from "../../src/core/catalogue.ts";

/** The text of generated_ids.ts. */
export function idsSource(): string {
  const ids = [...CATALOGUE.map(({ id }) => id).sort(), "unknown"];
  return `// Generated from catalogue.ts by \`deno task generate\`.

/** The id of an agent in the catalogue, or \`"unknown"\`. Later releases add ids. */
export type AgentId = ${ids.map((id) => `"${id}"`).join(" | ")};
`;
}
