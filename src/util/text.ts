// Keeps untrusted text from acting on a terminal or breaking a line.

const MAX_VALUE_LENGTH = 200;
const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Shows controls, line separators and marks that reorder text as escapes. */
export function escapeControls(text: string): string {
  return text.replace(
    // deno-lint-ignore no-control-regex
    /[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (char) => SHORT_ESCAPES[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A value for one line of text: cut at 200 characters, and escaped. */
export function displayValue(value: string): string {
  // By code points, so that no character is cut in half.
  const start = [...value.slice(0, 2 * MAX_VALUE_LENGTH)].slice(0, MAX_VALUE_LENGTH).join("");
  return escapeControls(start) + (start.length < value.length ? "…" : "");
}

/** One line of JSON. The extra escapes are JSON's own, so values stay exact. */
export function jsonLine(value: unknown): string {
  return `${escapeControls(JSON.stringify(value))}\n`;
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  try {
    const message = (error as Error | null | undefined)?.message;
    return typeof message === "string" && message ? message : String(error);
  } catch {
    return "a value that cannot be shown";
  }
}

/** `text` without colours, cursor moves and terminal links. */
export function stripAnsi(text: string): string {
  return text.replace(
    // deno-lint-ignore no-control-regex
    /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]?/g,
    "",
  );
}

/** Throws unless `value` is one of `choices`. */
export function requireChoice(kind: string, value: unknown, choices: readonly string[]): void {
  if (choices.includes(value as string)) return;
  const shown = displayValue(String(value));
  throw new TypeError(`unknown ${kind} "${shown}". Valid ${kind}s: ${choices.join(", ")}`);
}

/** Throws unless `name` is safe as part of a file name on every system. */
export function requirePlainName(kind: string, name: unknown): void {
  if (typeof name === "string" && /^[a-z\d][\w.-]{0,63}$/i.test(name)) return;
  throw new TypeError(
    `the ${kind} name "${displayValue(String(name))}" is not a plain name: ` +
      'use up to 64 letters, digits, ".", "_" and "-", starting with a letter or digit',
  );
}
