// Adds to and removes from JSON text, and leaves every other byte as it is. jsonc-parser finds the places.

import type { Node } from "jsonc-parser";
import { peer } from "./peers.ts";

export type { Node };

/** The tree of an object. Throws, with the line, if the text is none. */
export function treeOf(text: string): Node {
  const errors: import("jsonc-parser").ParseError[] = [];
  const tree = peer("jsonc-parser").parseTree(text.replace(/^\uFEFF/, " "), errors, {
    allowTrailingComma: true,
  });
  const [first] = errors;
  if (!first && tree?.type === "object") return tree;
  const line = text.slice(0, first?.offset).split("\n").length;
  throw new Error(
    first
      ? `it is not valid JSON at line ${line} (${
        peer("jsonc-parser").printParseErrorCode(first.error)
      })`
      : "it is no JSON object",
  );
}

/** What a node holds. */
// deno-lint-ignore no-explicit-any
export function valueOf(node: Node): any {
  return peer("jsonc-parser").getNodeValue(node);
}

/** The value under a key. Of two with the same key the last counts, as it does for a host. */
export function childOf(node: Node | undefined, key: string): Node | undefined {
  return node?.children?.filter(({ children }) => children?.[0]?.value === key).at(-1)?.children
    ?.[1];
}

/** The position of the comma that follows a node, if one does. */
function commaAfter(text: string, { offset, length }: Node): number | undefined {
  const scanner = peer("jsonc-parser").createScanner(text, true);
  scanner.setPosition(offset + length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function lineEndIn(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function withAdded(text: string, parent: Node, key: string | undefined, value: unknown): string {
  const last = parent.children?.at(-1);
  const end = text.slice(0, parent.offset + parent.length - 1).trimEnd().length;
  const closing = text.slice(end, parent.offset + parent.length - 1);
  const lineEnd = lineEndIn(text);
  const unit = indentUnit(text);
  const isInline = last
    ? !closing.includes("\n")
    : /:.*\S/.test(text) && !text.trim().includes("\n");
  const outer = indentAt(text, parent.offset);
  const indent = last && indentAt(text, last.offset) !== outer
    ? indentAt(text, last.offset)
    : outer + unit;
  const json = (key === undefined ? "" : `${JSON.stringify(key)}:${isInline ? "" : " "}`) +
    JSON.stringify(value, null, isInline ? "" : unit);
  const hasComma = !!last && commaAfter(text, last) !== undefined;
  const added = (isInline ? json : `\n${json}`.replaceAll("\n", lineEnd + indent)) +
    (hasComma ? "," : "") + (isInline || closing.includes("\n") ? "" : lineEnd + outer);
  const at = last && !hasComma ? last.offset + last.length : end;
  return text.slice(0, at) + (last && !hasComma ? "," : "") + text.slice(at, end) + added +
    text.slice(end);
}

/** The text with `item` added to the list at these keys. Throws if something else is in that place. */
export function withItem(text: string, keys: readonly string[], item: unknown): string {
  let parent = treeOf(text);
  for (const [depth, key] of keys.entries()) {
    const child = childOf(parent, key);
    if (!child) {
      const value = keys.slice(depth + 1).reduceRight<unknown>(
        (inner, name) => ({ [name]: inner }),
        [item],
      );
      return withAdded(text, parent, key, value);
    }
    const wanted = depth === keys.length - 1 ? "array" : "object";
    if (child.type !== wanted) throw new Error(`its "${key}" is no ${wanted}`);
    parent = child;
  }
  return withAdded(text, parent, undefined, item);
}

/** The text with another value in the place of this one. */
export function withValue(text: string, { offset, length }: Node, value: unknown): string {
  const isInline = !text.slice(offset, offset + length).includes("\n");
  const json = JSON.stringify(value, null, isInline ? "" : indentUnit(text))
    .replaceAll("\n", lineEndIn(text) + indentAt(text, offset));
  return text.slice(0, offset) + json + text.slice(offset + length);
}

/** The text without this item or property, its comma, and the white space that came with it. */
export function without(text: string, node: Node): string {
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous));
  const end = node.offset + node.length;
  const start = text.slice(0, node.offset).trimEnd().length;
  const spared = comma === undefined ? text : `${text.slice(0, comma)}\0${text.slice(comma + 1)}`;
  const after = spared.slice(end);
  // A line break stays if more follows on this line, which could otherwise end up in a comment.
  const isAlone = /^\0?[ \t]*\r?\n/.test(after);
  const rest = spared.slice(0, isAlone ? start : node.offset) + after;
  const isEmptied = siblings.length === 1 && /[[{]$/.test(text.slice(0, start)) &&
    /^\0?\s*[\]}]/.test(after);
  return (isEmptied ? text.slice(0, start) + after.replace(/^\0?\s*/, "") : rest).replace("\0", "");
}

/** Whether the text has a comment, or anything else that strict JSON does not allow. */
export function isLenient(text: string): boolean {
  const errors: import("jsonc-parser").ParseError[] = [];
  peer("jsonc-parser").parse(text.replace(/^\uFEFF/, ""), errors, { disallowComments: true });
  return errors.length > 0;
}
