// Keeps untrusted text from acting on a terminal or breaking a line.

const MAX_VALUE_LENGTH = 200;
const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** One UTF-16 unit as JSON and JavaScript escape it. */
export function unicodeEscape(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Shows controls, line separators and marks that reorder text as escapes. */
export function escapeControls(text: string): string {
  return text.replace(
    // deno-lint-ignore no-control-regex
    /[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (char) => SHORT_ESCAPES[char] ?? unicodeEscape(char),
  );
}

/** A value for one line of text: cut at 200 characters, and escaped. */
export function displayValue(value: string): string {
  // We cut by code points, so that no character is cut in half.
  const start = [...value.slice(0, 2 * MAX_VALUE_LENGTH)].slice(0, MAX_VALUE_LENGTH).join("");
  return escapeControls(start) + (start.length < value.length ? "…" : "");
}

/** One line of JSON. The extra escapes are JSON's own, so values stay exact. */
export function jsonLine(value: unknown): string {
  return `${escapeControls(JSON.stringify(value))}\n`;
}

/** `text` without colours, cursor moves and terminal links. */
export function stripAnsi(text: string): string {
  return text.replace(
    // deno-lint-ignore no-control-regex
    /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]?/g,
    "",
  );
}

/**
 * A decoder for text that starts with this byte. UTF-16's byte-order marks start with 0xff or 0xfe,
 * which UTF-8 never uses.
 */
export function decoderFor(
  firstByte: number | undefined,
): { decode(bytes: Uint8Array, options?: { stream: boolean }): string } {
  return new TextDecoder(
    firstByte === 0xff ? "utf-16le" : firstByte === 0xfe ? "utf-16be" : "utf-8",
  );
}

/** A word as sh must be given it, to take it as it is. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
