// Tells whether a line begins a problem, and takes the message and the code from it.

import { QUOTED_CODE } from "./places.ts";
import type { Problem } from "./problem.ts";

/** The first line of a problem. */
export interface Heading {
  level: Problem["level"];
  /** Only a word in a sentence shows the problem, so it may just repeat an error that is printed in full nearby. */
  isVague?: true;
  /** The server copied it from a browser's console. */
  isFromConsole?: true;
}

/** What tools put before a message: symbols, times, tags such as `[vite]` and levels such as `WARN`. */
const DECORATION =
  /^(?:[\s✘⨯✖✗×❌⚠▲\ufe0f!*|:-]|\d[\d/.:,TZ+-]{4,}(?:\s[AP]M)?(?=\s)|\[[^\]]{1,50}\]|<[iew]>|\((?:client|ssr|node:\d+)\)|(?:ERROR|ERR!|FATAL|CRITICAL|SEVERE|WARN(?:ING)?|INFO|DEBUG|NOTICE)(?![\w./]))*/;

/** As in `a.ts(2,16): ` and `a.ts:2:16 - `. */
const PLACE_FIRST =
  /^(?:[A-Za-z]:)?[^:()]{1,300}\.[a-z]\w*(?:\(\d+,\d+\)|:\d+:\d+|:\d+(?=: (?:error|warning)))(?::| -) /;

/** As in `error TS2322: `, `Internal server error: ` and `error[E0308]: `. A name such as `TypeError` is kept. */
const LABEL =
  /^(?:(?:uncaught|fatal|pre-transform|internal server) )?(?:error|warn(?:ing)?|fatal)(?: ?\[\w+\]| [A-Z]+\d+)?: */i;

const NAMED =
  /^(?:Uncaught )?(?:[a-z_.\d]+\.|(?:\w+::)+)?(?:[A-Z]\w*)?(Error|Exception|Warning)(?: \[\w+\]| \(.*\)(?=:$))?(?::|$)/;
/** Vite and Next print what a page logs to its console after one of these tags. */
const CONSOLE_TAG = /\[(?:console\.(?:error|warn)|browser)\]/;
const LOOSE_WORD =
  /(?:^|\s)(error|fatal|panic(?:ked)?|exception|failed|failure|crashed|segmentation fault|warning|warn)(?=[\s:,!]|\.(?:\s|$)|$)/i;

/** Healthy lines that hold a word such as "error". */
const HARMLESS =
  /\b(?:no|0|zero|without(?: an?y?)?) (?:error|warning|fail)|\b(?:error|failed|warning)[:=] ?(?:0|null|none|false|undefined)\b|\berror (?:handl|page|overlay|boundar|report|log|track|rate|monitor)|\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) \//i;

/** The start of a Python traceback. A syntax error in the main file has only the second form. */
export const TRACEBACK = /^Traceback \(most recent call last\):|^ +File "[^"]+", line \d/;

function levelOf(word: string): Problem["level"] {
  return /^w|⚠/i.test(word) ? "warning" : "error";
}

/** The problem that this line begins, if it begins one. */
export function headingOf(text: string): Heading | undefined {
  if (TRACEBACK.test(text)) return { level: "error" };
  const decoration = DECORATION.exec(text)?.[0] ?? "";
  const rest = text.slice(decoration.length);
  // A page may log any text. Its crashes come with the name of an error, or the word "Uncaught".
  if (CONSOLE_TAG.test(text.slice(0, decoration.length + 30))) {
    const isCrash = /^Uncaught /.test(rest) || NAMED.exec(rest)?.[1] === "Error";
    return { level: isCrash ? "error" : "warning", isFromConsole: true };
  }
  const stated =
    /\b(?:error|err|fatal|critical|severe|warn|warning)\b|[✘⨯✖✗❌⚠]|(?<=<)[ew](?=>)/i.exec(
      decoration,
    ) ??
      /(?<=\blevel=)(?:error|fatal|warn)/.exec(text);
  if (stated) return { level: levelOf(stated[0]) };
  if (/\b(?:info|debug|notice)\b|<i>/i.test(decoration) || /\blevel=(?:info|debug)/.test(text)) {
    return undefined;
  }
  const place = PLACE_FIRST.exec(rest)?.[0];
  if (place) {
    return /^(?:note|info|hint)\b/.test(rest.slice(place.length))
      ? undefined
      : { level: levelOf(/^warning/i.exec(rest.slice(place.length))?.[0] ?? "") };
  }
  const label = NAMED.exec(rest)?.[1] ?? /error|warn|fatal/i.exec(LABEL.exec(rest)?.[0] ?? "")?.[0];
  if (label) {
    return /^[a-z]+: ?(?:0|null|none|false|undefined),?$/.test(rest)
      ? undefined
      : { level: levelOf(label) };
  }
  const word = /^\s{2}/.test(text) || HARMLESS.test(rest) ? undefined : LOOSE_WORD.exec(rest)?.[1];
  return word ? { level: levelOf(word), isVague: true } : undefined;
}

/** The line without what comes before its message. It is empty for a line that only names a place. */
export function messageIn(text: string): string {
  return text.replace(DECORATION, "").replace(PLACE_FIRST, "").replace(LABEL, "").replace(
    DECORATION,
    "",
  )
    .replace(/^(?:in \S.*|\S+:\d+:\d+)$/, "")
    // Vite adds this to the second printing of an error.
    .replace(/ \(The stacktrace appears to be already rewritten.*/, "");
}

const CODES = [
  /\b(?:error|warning) ([A-Z]+\d+):/,
  /\[(?!ERROR|WARN|FATAL|CRITICAL|INFO)([A-Z][A-Z\d]*_[A-Z\d_]+|[A-Z]+\d{3,}|[A-Z][a-z]\w*Error)\]/,
  /^\s+code: ['"](\w+)['"],?$/,
  /Error: (?:\w+ )?(E[A-Z]{3,})\b/,
];

/** The tool's code for a problem, from its lines. Quoted source code is passed over. */
export function codeIn(lines: readonly string[]): string | null {
  for (const line of lines) {
    if (QUOTED_CODE.test(line)) continue;
    for (const pattern of CODES) {
      const code = pattern.exec(line)?.[1];
      if (code) return code;
    }
  }
  return null;
}
