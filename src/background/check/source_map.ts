// Turns a place in a script that a server sent into one in the source.

import type { SourcePlace } from "../../problems/places.ts";
import { attempt } from "../../util/errors.ts";
import { type Answer, request } from "./requests.ts";

interface SourceMap {
  sources?: string[];
  mappings?: string;
  sections?: { offset: { line: number; column: number }; map: SourceMap }[];
}

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/** Each number is five bits a digit, the lowest first. A sixth bit says that more follow, and the very first is the sign. */
function numbersIn(segment: string): number[] {
  const numbers: number[] = [];
  let value = 0;
  let shift = 0;
  for (const char of segment) {
    const digit = DIGITS.indexOf(char);
    value += (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    numbers.push(value & 1 ? -(value >>> 1) : value >>> 1);
    value = 0;
    shift = 0;
  }
  return numbers;
}

/** The source's place for this line and column of the script, which count from 0. */
export function originalPlace(
  map: SourceMap,
  line: number,
  column: number,
): SourcePlace | undefined {
  const section = map.sections?.filter(({ offset }) => offset.line <= line).at(-1);
  if (section) return originalPlace(section.map, line - section.offset.line, column);
  let source = 0;
  let sourceLine = 0;
  let sourceColumn = 0;
  let place: SourcePlace | undefined;
  for (const [row, segments] of (map.mappings ?? "").split(";", line + 1).entries()) {
    let at = 0;
    for (const segment of segments.split(",")) {
      // Each number is the difference from the one before.
      const [step = 0, toSource, toLine = 0, toColumn = 0] = numbersIn(segment);
      at += step;
      if (toSource === undefined) continue;
      source += toSource;
      sourceLine += toLine;
      sourceColumn += toColumn;
      if (row === line && (at <= column || !place)) {
        place = {
          file: map.sources?.[source] ?? "",
          line: sourceLine + 1,
          column: sourceColumn + 1,
        };
      }
    }
  }
  return place;
}

/** The text of a script's source map, if the map is written in the script or is on the script's origin. */
export async function sourceMapOf(
  { body, finalUrl }: Answer,
  deadline: AbortSignal,
): Promise<string | undefined> {
  const link =
    /^sourceMappingURL=(\S+)/.exec(body.slice(body.lastIndexOf("sourceMappingURL=")))?.[1] ?? "";
  if (link.startsWith("data:")) {
    const binary = attempt(() => atob(link.slice(link.indexOf(",") + 1))) ?? "";
    return new TextDecoder().decode(Uint8Array.from(binary, (it) => it.charCodeAt(0)));
  }
  const url = link && attempt(() => new URL(link, finalUrl));
  return url && url.origin === new URL(finalUrl).origin
    ? (await request(url, "script", deadline)).body
    : undefined;
}
