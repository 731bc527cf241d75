// The ways in which tools print a file, a line and a column.

/** A place as a tool printed it, but with the column counted from 1. The path may be relative, or a URL. */
export interface SourcePlace {
  file: string;
  line: number | null;
  column: number | null;
}

interface Way {
  /** Its groups are the file, the line and the column. */
  pattern: RegExp;
  countsFromZero?: true;
}

const WAYS: readonly Way[] = [
  // A stack frame, with or without the name of a function.
  { pattern: /^\s*at [^(]*\((.+):(\d+):(\d+)\)(?: \{)?$/ },
  { pattern: /^\s*at (?:async )?(.+):(\d+):(\d+)(?: \{)?$/ },
  // Python.
  { pattern: /^\s*File "([^"]+)", line (\d+)/ },
  // tsc.
  { pattern: /^\s*([^()]+\.\w+)\((\d+),(\d+)\): / },
  // Vite's own, esbuild's and webpack's.
  { pattern: /^\s*File: (.+):(\d+):(\d+)$/, countsFromZero: true },
  { pattern: /^\s*(\S.*):(\d+):(\d+):(?:$| ERROR: )/, countsFromZero: true },
  { pattern: /^(?:ERROR|WARNING)\S* in (.+) (\d+):(\d+)(?:-[\d:]+)?$/, countsFromZero: true },
  // The top of a box around the code, or the start of a line.
  { pattern: /^\s*(?:╭─|,-)\[ ?(.+):(\d+):(\d+) ?\]/ },
  { pattern: /^(?:[⨯⚠] )?([\w./\\][^:]*[/\\][^:]*\.[a-z]\w*):(\d+):(\d+)(?:$| - )/ },
];

/** Any word that ends in a line and a column, or is a path that ends in a line. A host and its port is neither. */
const PLACE_AS_WORD = /^((?:file:\/\/\/?)?(?:[A-Za-z]:)?[^:]+\.[a-z]\w*):(\d+)(?::(\d+))?[:.,]?$/;
const FILE_ALONE = /^(?:\s*File:|(?:ERROR|WARNING)\S* in) (\S.*\.[a-z]\w*)$/;
/** The path of a file that belongs to a runtime or a dependency. */
export const DEPENDENCY: RegExp =
  /node_modules|site-packages|dist-packages|[/\\][Ll]ib[/\\]python|(?:^|[/\\])\.next[/\\]|^(?:node|ext|bun|https?):|^(?:internal\/|native$|<)/;

/** The path of a file that a tool has made for itself. */
export const TOOLS_OWN: RegExp =
  /(?:^|[/\\])\.(?:[\w-]+[/\\](?:cache|generated|deps)|cache|next|nuxt|svelte-kit)[/\\]/;

/** A line of source code that a tool quotes, after its number and a bar. */
export const QUOTED_CODE = /^[\s>]*\d+ +[|│]/;

function placeOn(text: string): SourcePlace | undefined {
  for (const { pattern, countsFromZero } of WAYS) {
    const [, file, line, column] = pattern.exec(text) ?? [];
    if (file) {
      return {
        file,
        line: Number(line),
        column: column ? Number(column) + (countsFromZero ? 1 : 0) : null,
      };
    }
  }
  for (const word of text.split(/[\s()"']+/)) {
    const [, file, line, column] = PLACE_AS_WORD.exec(word) ?? [];
    if (file && (column || /[/\\]/.test(file))) {
      return { file, line: Number(line), column: column ? Number(column) : null };
    }
  }
  return undefined;
}

/** Whether this line is a stack frame. */
export function isFrame(text: string): boolean {
  return /^\s+(?:at |File "|\S+\.go:\d)/.test(text);
}

/** Whether this line is a stack frame in the runtime or in a dependency. */
export function isForeignFrame(text: string): boolean {
  if (!isFrame(text)) return false;
  const file = placeOn(text)?.file;
  return file ? DEPENDENCY.test(file) : /\((?:<anonymous>|native|index \d+)\)/.test(text);
}

/** The place that a problem's lines give. A traceback lists the innermost call last. */
export function placeIn(lines: readonly string[], isTraceback: boolean): SourcePlace | undefined {
  const alone = lines.map((line) => FILE_ALONE.exec(line)?.[1]).find(Boolean);
  for (const [index, text] of (isTraceback ? [...lines].reverse() : lines).entries()) {
    const isSkipped = isTraceback
      ? !/^\s*File "/.test(text)
      : !/:\d|\(\d/.test(text) || QUOTED_CODE.test(text);
    const place = isSkipped ? undefined : placeOn(text);
    if (!place || /^(?:node|https?):/.test(place.file)) continue;
    // Node prints the place, the code, and an arrow that points at the column.
    const arrow = isTraceback ? -1 : lines[index + 2]?.search(/(?<=^\s*)\^/) ?? -1;
    if (place.column === null && arrow >= 0) place.column = arrow + 1;
    // Astro's compiler counts from 0, although it prints its place as a stack frame.
    if (place.column !== null && lines[0]?.includes("[CompilerError]")) place.column++;
    return alone?.endsWith(place.file) ? { ...place, file: alone } : place;
  }
  return alone ? { file: alone, line: null, column: null } : undefined;
}

/** Whether this is the line above the code that Node prints before an uncaught error. */
export function isOwnCodeHeader(text: string): boolean {
  return /^(?:file:|\/|[A-Za-z]:\\).*:\d+$/.test(text) && !DEPENDENCY.test(text);
}
