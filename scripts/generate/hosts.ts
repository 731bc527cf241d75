// The docs' tables of hosts.

import { conditionText } from "../../src/cli/conditions.ts";
import type { Adapter, Folder } from "../../src/hooks/hosts/adapter.ts";
import { HOSTS, SETUPS } from "../../src/hooks/hosts/table.ts";
import type { HostId } from "../../src/hooks/mod.ts";
import { type Feature, REPORTED, SEEN } from "../agents/seen.ts";
import { code, markdownTable } from "../support/markdown.ts";

const ADAPTERS = (Object.entries(HOSTS) as [HostId, Adapter][])
  .sort(([one], [other]) => one.localeCompare(other));

/** A name in the table, the feature under which a real run is listed, and whether a host has it. */
type Ability = [name: string, Feature | null, (host: Adapter) => unknown];

const RESULTS: Ability[] = [
  ["deny", "deny", ({ deny }) => deny],
  ["ask", "ask", ({ ask, asksOn }) => ask && !asksOn],
  ["rewrite", "rewrite", ({ rewrite }) => rewrite],
  ["deny-prompt", "deny-prompt", ({ denyPrompt }) => denyPrompt],
  ["resume", "resume", ({ resume }) => resume],
  ["message", null, ({ message }) => message],
];

const EVENTS: Ability[] = [
  ["stop", "resume", ({ events }) => events.stop],
  ["subagentStart", "subagents", ({ events }) => events["subagent-start"]],
  ["subagentStop", "subagents", ({ events }) => events["subagent-stop"]],
  ["beforeCompact", null, ({ events }) => events["before-compact"]],
  ["sessionEnd", "session-end", ({ events }) => events["session-end"]],
];

const CONTEXTS = ([
  ["sessionStart", "session-start"],
  ["prompt", "prompt"],
  ["subagentStart", "subagent-start"],
  ["beforeTool", "before-tool"],
  ["afterTool", "after-tool"],
] as const).map(([name, event]): Ability => [name, event, ({ context }) => context[event]]);

/** What each host can do. What we have seen work is in bold. */
export function hostAbilitiesTable(): string {
  return markdownTable(
    ["Host", "Results", "More events", "Context reaches the model on"],
    ADAPTERS.map(([id, adapter]) => [
      `${code(id)}${REPORTED.includes(id) ? " (reported)" : ""}`,
      ...[RESULTS, EVENTS, CONTEXTS].map((abilities) =>
        abilities.filter(([, , has]) => has(adapter))
          .map(([name, feature]) => feature && SEEN[id]?.includes(feature) ? `**${name}**` : name)
          .join(", ")
      ),
    ]),
  );
}

export function hostFoldersTable(): string {
  const folderText = ({ variable, name, when, isData }: Folder): string =>
    code([variable ? `$${variable}` : "~", ...name ? [name] : []].join("/")) +
    (isData ? " (data)" : when ? ` (if ${code(conditionText(when))})` : "");
  return markdownTable(
    ["Host", "State folder: the first that applies"],
    ADAPTERS.map(([id, { folders }]) => [code(id), folders.map(folderText).join(", ")]),
  );
}

/** Where each host's hooks are registered, and what makes it skip them. */
export function hostFilesTable(): string {
  return markdownTable(
    ["Host", "In a project", "With `--user`", "Remarks"],
    ADAPTERS.map(([id]) => {
      const { registeredAs, alsoReads = [] } = SETUPS[id]();
      const setup = SETUPS[registeredAs ?? id]();
      const { project, user, userFolders = HOSTS[registeredAs ?? id].folders } = setup;
      const remarks = [
        setup.trustStep && "Needs trust.",
        setup.readsFromSubfolder && "Works from a subfolder.",
        setup.readsFromSubfolder === false && "Only from the top.",
        setup.remark,
        setup.warning,
        !project && "`install` prints the hooks, and you paste them.",
        alsoReads.length > 0 && `It also runs the hooks of ${code(...alsoReads)}.`,
        setup.fixedLimitMs && `It waits for at most ${setup.fixedLimitMs / 1000} s.`,
      ];
      return [
        code(id),
        project ? code(project) : "",
        code(user.startsWith("~") ? user : `~/${userFolders.at(-1)?.name}/${user}`),
        remarks.filter(Boolean).join(" "),
      ];
    }),
  );
}
