// The docs' tables of hosts.

import { conditionText } from "../../src/cli/conditions.ts";
import type { Adapter, Folder } from "../../src/hooks/hosts/adapter.ts";
import { HOSTS, SETUPS } from "../../src/hooks/hosts/table.ts";
import type { HostId } from "../../src/hooks/mod.ts";
import { type Feature, REPORTED, SEEN } from "../agents/seen.ts";
import { code, markdownTable } from "../support/markdown.ts";

const ADAPTERS = (Object.entries(HOSTS) as [HostId, Adapter][])
  .sort(([one], [other]) => one.localeCompare(other));

/** A table of what each host can do, with how we know. */
function gradedTable(
  columns: [title: string, Feature | null, (host: Adapter) => unknown][],
): string {
  return markdownTable(
    ["Host", ...columns.map(([title]) => title)],
    ADAPTERS.map(([id, adapter]) => [
      code(id),
      ...columns.map(([, feature, has]) => {
        if (!has(adapter)) return "no";
        if (feature && SEEN[id]?.includes(feature)) return "**tested**";
        return REPORTED.includes(id) ? "reported" : "documented";
      }),
    ]),
  );
}

export function hostResultsTable(): string {
  return gradedTable([
    ["Deny a call", "deny", ({ deny }) => deny],
    ["Ask the person", "ask", ({ ask }) => ask],
    ["Rewrite a command", "rewrite", ({ rewrite }) => rewrite],
    ["Deny a prompt", "deny-prompt", ({ denyPrompt }) => denyPrompt],
    ["Resume", "resume", ({ resume }) => resume],
    ["Show a message", null, ({ message }) => message],
  ]);
}

export function hostEventsTable(): string {
  return gradedTable([
    ["`stop`", "resume", ({ events }) => events.stop],
    ["`subagentStart`", "subagents", ({ events }) => events["subagent-start"]],
    ["`subagentStop`", "subagents", ({ events }) => events["subagent-stop"]],
    ["`beforeCompact`", null, ({ events }) => events["before-compact"]],
    ["`sessionEnd`", "session-end", ({ events }) => events["session-end"]],
  ]);
}

export function hostContextTable(): string {
  const events = [
    ["`sessionStart`", "session-start"],
    ["`prompt`", "prompt"],
    ["`subagentStart`", "subagent-start"],
    ["`beforeTool`", "before-tool"],
    ["`afterTool`", "after-tool"],
  ] as const;
  return gradedTable(
    events.map(([title, event]) => [title, event, ({ context }) => context[event]]),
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
    ["Host", "In a project", "With `--user`", "Found from a subfolder", "Needs trust", "Remarks"],
    ADAPTERS.map(([id]) => {
      const { registeredAs, alsoReads = [] } = SETUPS[id]();
      const setup = SETUPS[registeredAs ?? id]();
      const { project, user, userFolders = HOSTS[registeredAs ?? id].folders } = setup;
      const remarks = [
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
        setup.readsFromSubfolder === undefined ? "" : setup.readsFromSubfolder ? "yes" : "no",
        setup.trustStep ? "yes" : "",
        remarks.filter(Boolean).join(" "),
      ];
    }),
  );
}
