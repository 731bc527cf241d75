// Works out how a host's files must change to have a guard's entries, or not to. Nothing here writes.

import { type HookHandlers, hookManifest, type HostId } from "../hooks/mod.ts";
import { builtin } from "../system/runtime/builtins.ts";
import { ifExists } from "../system/runtime/files.ts";
import { messageOf } from "../util/errors.ts";
import type { TrialReport } from "../util/trial.ts";
import { type Guard, guardNamedIn, lineFor } from "./guard.ts";
import { childOf, isLenient, type Node, treeOf, valueOf, withItem, without } from "./json_text.ts";
import { fileFor, PLACES, textsOf } from "./places.ts";

/** The shortest limit that any host has by default, less the time that a hook takes to start. */
const USUAL_LIMIT_MS = 25_000;

/** One file, before and after. Undefined is a file that does not exist. */
export interface Change {
  file: string;
  before: string | undefined;
  after: string | undefined;
  /** Why it must be left alone. */
  problem?: string;
}

/** One of our hooks in a JSON file. */
export interface Entry {
  /** The host's name for the event. */
  event: string;
  command: string;
  guard: string;
  node: Node;
  /** The item of the event's list that holds it. That is the same node, unless the host has groups. */
  item: Node;
}

/** A file's text. Throws unless it is UTF-8, since we could not write it back as it was. */
export function readText(file: string): string | undefined {
  const bytes = ifExists(() => builtin("fs").readFileSync(file));
  return bytes && new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
}

/** The entries of every guard in this JSON text. */
export function entriesIn(text: string): Entry[] {
  const pairs = (node: Node | undefined): Node[][] =>
    node?.type === "object" ? node.children?.map(({ children = [] }) => children) ?? [] : [];
  return pairs(treeOf(text)).flatMap(([, section]) => pairs(section)).flatMap(([key, list]) =>
    (list?.type === "array" ? list.children ?? [] : []).flatMap((item) =>
      (childOf(item, "hooks")?.children ?? [item]).flatMap((node) => {
        const command = childOf(node, "command")?.value;
        const guard = typeof command === "string" && guardNamedIn(command);
        return guard ? { event: key?.value, command, guard, node, item } : [];
      })
    )
  );
}

/** What a host must be given for this guard. */
export function manifestOf(guard: Guard, host: HostId, report: TrialReport): object {
  const { handlers, onError, timeoutMs = 0 } = report;
  return hookManifest({
    host,
    command: lineFor(guard, host),
    events: handlers as (keyof HookHandlers)[],
    onError,
    timeoutMs: timeoutMs > USUAL_LIMIT_MS && host !== "codex" ? timeoutMs + 5000 : undefined,
  });
}

/** The node that goes with an entry: itself, or the largest part that holds nothing else. */
function partOf({ node, item }: Entry, text: string): Node {
  const isOnlyChild = ({ parent, offset, length }: Node): boolean =>
    parent?.children?.length === 1 &&
    !(text.slice(parent.offset, offset) +
      text.slice(offset + length, parent.offset + parent.length))
      .includes("/");
  if (node !== item && !isOnlyChild(node)) return node;
  let part = item;
  // Above an item are its event, and then the key that holds the events.
  for (let up = 0; up < 2 && isOnlyChild(part) && part.parent?.parent; up++) {
    part = part.parent.parent;
  }
  return part;
}

function editedJson(
  before: string | undefined,
  guard: Guard,
  keys: readonly string[],
  wanted: object,
  isVersioned: boolean,
): string | undefined {
  const empty = isVersioned ? '{\n  "version": 1\n}\n' : "{}\n";
  let text = before?.trim() ? before : empty;
  const start = text;
  const commands = new Map(
    entriesIn(JSON.stringify({ hooks: wanted })).map(({ event, command }) => [event, command]),
  );
  const ours = (): Entry[] => entriesIn(text).filter((entry) => entry.guard === guard.path);
  // An entry that is right stays where it is, since Codex approves a hook by its position.
  const isStale = ({ event, command }: Entry, at: number, all: Entry[]): boolean =>
    commands.get(event) !== command ||
    all.findIndex((other) => other.event === event && other.command === command) < at;
  for (let stale; (stale = ours().find(isStale));) text = without(text, partOf(stale, text));
  for (const [event, [item]] of Object.entries(wanted)) {
    if (!ours().some((entry) => entry.event === event)) {
      text = withItem(text, [...keys, event], item);
    }
  }
  if (text === start) return before;
  const isEmpty = !isLenient(text) &&
    Object.keys(valueOf(treeOf(text))).every((key) => key === "version");
  return isEmpty ? undefined : text;
}

/** The changes that give a host this guard or, with no report, take it away. Files that need none are listed too. */
export function changesFor(guard: Guard, host: HostId, report?: TrialReport): Change[] {
  const { under = ["hooks"], isVersioned = false } = PLACES[host];
  const manifest = report ? manifestOf(guard, host, report) : {};
  const fileNamed = (name: string): string => fileFor(host, guard.project, name);
  const plugin = report?.plugin ?? "";
  const wanted = new Map<string, string | object>(
    under === "script"
      ? Object.entries(manifest).map((
        [name, text],
      ) => [fileNamed(name.endsWith(".js") ? plugin : name), text])
      : report
      ? [[fileNamed(plugin), manifest]]
      : [],
  );
  // A file that does not name the guard is none of our business, even if it is broken.
  const holders = textsOf(host, guard.project)
    .filter(({ text }) => text.includes("is-ai-agent hooks run")).map(({ file }) => file);
  return [...new Set([...wanted.keys(), ...holders])].map((file) => {
    try {
      const [before, content] = [readText(file), wanted.get(file)];
      if (under !== "script") {
        const keys = under.map((key) => key === "NAME" ? plugin : key);
        return {
          file,
          before,
          after: editedJson(before, guard, keys, content as object ?? {}, isVersioned),
        };
      }
      const isOurs = before === undefined || guardNamedIn(before) === guard.path;
      if (!isOurs && content) throw new Error("it is another hook's file");
      // Git may have changed the line ends.
      const isSame = !isOurs ||
        (file.endsWith(".js") && before?.replaceAll("\r\n", "\n") === content);
      return { file, before, after: isSame ? before : content as string | undefined };
    } catch (error) {
      return { file, before: undefined, after: undefined, problem: messageOf(error) };
    }
  });
}
