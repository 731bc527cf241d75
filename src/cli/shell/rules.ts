// The parts of the shell script that come from the catalogue.

import { CATALOGUE } from "../../core/catalogue.ts";
import type { Condition } from "../../core/types.ts";
import {
  displayName,
  entryFor,
  markersInOrder,
  NAME_VARIABLES,
  OVERRIDE,
} from "../../core/engine.ts";
import { shellWord } from "../../util/text.ts";

function valueOf(variable: string): string {
  return `"\${${variable}-}"`;
}

function testOf(
  { variable, equals, contains, startsWith, notBlank, trimmed, and = [] }: Condition,
): string {
  const value = valueOf(variable);
  const tests = [
    trimmed && `ia_filled ${value}`,
    equals !== undefined && `[ ${trimmed ? '"$ia_text"' : value} = ${shellWord(equals)} ]`,
    contains && `ia_contains ${value} ${shellWord(contains)}`,
    startsWith && `ia_starts ${value} ${shellWord(startsWith)}`,
    notBlank && `ia_filled ${value}`,
  ].filter(Boolean);
  return [...tests.length > 0 ? tests : [`[ -n ${value} ]`], ...and.map(testOf)].join(" && ");
}

function answer(id: string, variable: string): string {
  return `ia_answer ${id} ${variable} ${valueOf(variable)}`;
}

/**
 * The code that exits at once when no marker is set, before the shell reads the rest of the script.
 */
export function quickExitText(): string {
  const markers = CATALOGUE.flatMap(({ markers = [] }) => markers);
  const names = [
    OVERRIDE,
    ...NAME_VARIABLES,
    ...markers.filter(({ shared }) => !shared).map(({ variable }) => variable),
  ];
  const expansions = names.map((name) => `\${${name}+x}`).join("").replace(
    /(.{70,}?\})(?=.)/g,
    "$1\\\n",
  );
  const shared = markers.filter(({ shared }) => shared);
  const patterns = shared.map(({ equals, contains, startsWith }) =>
    `*${shellWord(equals ?? contains ?? startsWith ?? "")}*`
  );
  const noFile = CATALOGUE.flatMap(({ file }) => file ? `[ -e ${shellWord(file)} ] || ` : []).join(
    "",
  );
  return `# With no argument and no sign of an agent, the shell need not read on.
case "$#${expansions}" in 0)
  case "${shared.map(({ variable }) => `\${${variable}-}`).join(" ")}" in
    ${[...new Set(patterns)].join(" | ")}) ;;
    *) ${noFile}exit 1 ;;
  esac ;;
esac
`;
}

/** A function that sets `ia_named` if its argument is an id or an alias. */
export function namesText(): string {
  const cases = CATALOGUE.map(({ id, aliases = [] }) =>
    `    ${[id, ...aliases].join(" | ")}) ia_named='${id}' ;;\n`
  );
  return `ia_known() {\n  case $1 in\n${cases.join("")}  esac\n}\n`;
}

/** A function that decides `ia_id`, and sets its name and session id. */
export function detailsText(): string {
  const renames = CATALOGUE.flatMap(({ id, becomes }) =>
    becomes ? `  [ "$ia_id" = ${id} ] && ${testOf(becomes)} && ia_id=${becomes.id}\n` : []
  );
  const cases = [...CATALOGUE.map(({ id }) => id), "unknown" as const].map((id) => {
    const name = displayName(id);
    const sessionVariables = entryFor(id)?.sessionVariables ?? [];
    return `    ${id}) ${
      ["ia_details", shellWord(name), ...sessionVariables.map(valueOf)].join(" ")
    } ;;\n`;
  });
  return `ia_describe() {\n${renames.join("")}  case $ia_id in\n${cases.join("")}  esac\n}\n`;
}

/** The rules, in order. The first that holds answers and exits. */
export function rulesText(): string {
  return [
    `[ -z "$ia_ignore" ] && ia_false ${valueOf(OVERRIDE)} && ia_none`,
    ...NAME_VARIABLES.map((name) => `ia_name ${valueOf(name)} && ${answer('"$ia_named"', name)}`),
    ...markersInOrder(() => true).map(({ id, marker }) =>
      `${testOf(marker)} && ${answer(id, marker.variable)}`
    ),
    ...CATALOGUE.flatMap(({ id, file }) =>
      file ? `[ -e ${shellWord(file)} ] && ia_answer ${id} '' ${shellWord(file)}` : []
    ),
    `ia_filled ${valueOf("AI_AGENT")} && ! ia_false ${valueOf("AI_AGENT")} && ${
      answer("unknown", "AI_AGENT")
    }`,
    ...["AGENT", OVERRIDE].map((name) => `ia_true ${valueOf(name)} && ${answer("unknown", name)}`),
    "ia_none\n",
  ].join("\n");
}
