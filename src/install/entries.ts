// Finds, adds and removes our hooks in the text of a host's JSON file.

import type { Placement } from "../hooks/internal.ts";
import { displayValue } from "../util/text.ts";
import { type Mention, mentionIn } from "./guard.ts";
import { childOf, type Node, treeOf, valueOf, withItem, without, withValue } from "./json_text.ts";

type Fields = Record<string, unknown>;

/** One of our hooks in a JSON file. */
export interface Entry extends Mention {
  /** The keys of the list that it is in. */
  keys: string[];
  node: Node;
  /** The item of the event's list that holds the hook. It is the hook's own node, unless the host puts hooks in groups. */
  item: Node;
}

/** No host has its lists deeper than `hooks` and an event. */
const MOST_KEYS = 2;

/** The entries of every guard in this JSON text. */
export function entriesIn(text: string): Entry[] {
  function within({ type, children = [] }: Node, keys: string[]): Entry[] {
    if (type === "object" && keys.length < MOST_KEYS) {
      return children.flatMap(({ children: [key, value] = [] }) =>
        value ? within(value, [...keys, key?.value]) : []
      );
    }
    return (type === "array" ? children : []).flatMap((item) =>
      (childOf(item, "hooks")?.children ?? [item]).flatMap((node) => {
        const mention = node.type === "object" && mentionIn(JSON.stringify(valueOf(node)));
        return mention ? { ...mention, keys, node, item } : [];
      })
    );
  }
  return within(treeOf(text), []);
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
  while (isOnlyChild(part) && part.parent?.parent) part = part.parent.parent;
  return part;
}

/** The text without the entries that pass this test. */
export function withoutEntries(
  text: string,
  isUnwanted: (entry: Entry, all: Entry[]) => boolean,
): string {
  const all = entriesIn(text);
  const entry = all.find((each) => isUnwanted(each, all));
  return entry ? withoutEntries(without(text, partOf(entry, text)), isUnwanted) : text;
}

/** An item's own fields, and the fields of its one hook. */
function partsOf(item: unknown, hook?: Fields): [group: Fields, hook: Fields] {
  const { hooks, ...rest } = JSON.parse(JSON.stringify(item));
  return hooks ? [rest, hook ?? hooks[0]] : [{}, rest];
}

function differingKeys(one: Fields, other: Fields): string[] {
  return Object.keys({ ...one, ...other }).filter((key) =>
    JSON.stringify(one[key]) !== JSON.stringify(other[key])
  );
}

/** Which event an item is for. Kiro has one list, and names the event in each item. */
function slotOf(keys: readonly string[], item: unknown): string {
  return JSON.stringify([keys, (item as Fields).trigger]);
}

/**
 * The text with exactly these items for one guard, and the settings of its old entries that this replaces.
 * `isOurLine` tells a line that we wrote from one that a person has changed.
 */
export function withEntries(
  text: string,
  name: string,
  wanted: readonly Placement[],
  isOurLine: (line: unknown) => boolean,
): { text: string; replaced: string[] } {
  const slotOfEntry = ({ keys, item }: Entry): string => slotOf(keys, valueOf(item));
  const replaced = new Set<string>();
  text = withoutEntries(
    text,
    (entry, all) =>
      entry.name === name &&
      (!wanted.some(({ keys, item }) => slotOf(keys, item) === slotOfEntry(entry)) ||
        all.find((other) => other.name === name && slotOfEntry(other) === slotOfEntry(entry)) !==
          entry),
  );
  for (const { keys, item } of wanted) {
    const entry = entriesIn(text).find((it) =>
      it.name === name && slotOfEntry(it) === slotOf(keys, item)
    );
    if (!entry) {
      text = withItem(text, keys, item);
      continue;
    }
    const [oldGroup, oldHook] = partsOf(valueOf(entry.item), valueOf(entry.node));
    const [group, hook] = partsOf(item);
    const inGroup = differingKeys(oldGroup, group);
    const inHook = differingKeys(oldHook, hook);
    for (const key of [...inGroup, ...inHook]) {
      const value = oldGroup[key] ?? oldHook[key];
      if (value !== undefined && !isOurLine(value)) {
        replaced.add(`${key}: ${displayValue(JSON.stringify(value))}`);
      }
    }
    // An entry keeps its place where it can, since Codex approves every hook by its position.
    const isShared = entry.node !== entry.item && entry.node.parent?.children?.length !== 1;
    if (inGroup.length > 0) {
      text = isShared
        ? withItem(without(text, entry.node), keys, item)
        : withValue(text, entry.item, item);
    } else if (inHook.length > 0) text = withValue(text, entry.node, hook);
  }
  return { text, replaced: [...replaced] };
}
