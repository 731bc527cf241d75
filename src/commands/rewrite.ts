// Changes words of a line in their places. A wrong match would do harm here, so only sure ones are changed.

import { displayValue, shellWord } from "../util/text.ts";
import type { Span } from "./shell/field.ts";
import type { Command, Match } from "./match.ts";
import { placeBehind, unwrapped } from "./programs/wrappers.ts";

/** Gives a command's new words, the program first, or nothing to leave it as it is. */
export type Change = (command: Command) => readonly string[] | undefined;

/** Whether the program surely runs, and runs here. It is no argument, as in `which npm`, and not in a container. */
function runsHere({ run, wrapper, fields }: Match): boolean {
  if (run.isDoubtful || run.elsewhere || placeBehind(wrapper)) return false;
  const ending = wrapper.slice(-8).map(({ text }) => text).join(" ");
  return /(^| )(-exec|-execdir|run( \S+){0,6} --|^(npm|pnpm|yarn|mise|bundle) exec( \S+){0,6} --)$/
    .test(ending) ||
    wrapper.length === 0 || unwrapped([...wrapper, ...fields]).length === fields.length;
}

/** The line with these commands changed, or undefined if none was. Throws for a change that cannot be made. */
export function rewritten(
  line: string,
  matches: Match[],
  change: Change,
  canQuote: boolean,
): string | undefined {
  const edits = new Map<number, Span & { text: string }>();
  const certain = matches.filter(({ run }) => !run.isGuess);
  for (const match of certain.length > 0 ? certain : matches) {
    const { command, fields } = match;
    const words = runsHere(match) && change(command);
    if (!words) continue;
    if (!Array.isArray(words) || !words[0] || words.some((word) => typeof word !== "string")) {
      throw new TypeError("a change must give a list of words, the program first");
    }
    const refuse = (): never => {
      const text = displayValue([command.program, ...command.args].join(" "));
      throw new Error(`cannot rewrite "${text}" where it is. Run it as a plain command of its own`);
    };
    // Braces and variables make several arguments of one word, which cannot be changed one by one.
    const spanAt = (at: number): Span | undefined => {
      const span = fields[at]?.span;
      return span === fields[at - 1]?.span || span === fields[at + 1]?.span ? undefined : span;
    };
    const places = new Map(fields.map(({ text }, at) => [text, at]));
    const spell = (word: string, { isQuoted }: Span): string => {
      const at = places.get(word);
      // An argument that has only moved keeps its quotes and variables.
      const old = at === undefined ? undefined : spanAt(at) ?? refuse();
      if (old) return line.slice(old.from, old.to);
      return shellWord(word) === word || (canQuote && !isQuoted) ? shellWord(word) : refuse();
    };
    // The arguments at the end that have not changed are left alone, so that a new word can go before them.
    const olds = [command.program, ...command.args];
    let kept = 0;
    while (
      kept < Math.min(olds.length, words.length) - 1 && olds.at(-1 - kept) === words.at(-1 - kept)
    ) kept++;
    const last = olds.length - kept - 1;
    const news = words.slice(0, words.length - kept);
    for (let at = 0; at <= last; at++) {
      const own: string[] = news.slice(at, at === last ? undefined : at + 1);
      if (own.length === 1 && own[0] === olds[at]) continue;
      const span = spanAt(at) ?? refuse();
      const texts = own.map((word, index) =>
        index === 0 && word === olds[at] ? line.slice(span.from, span.to) : spell(word, span)
      );
      // A word with a variable may be another word in the next round of a loop.
      if (span.isExpanded && fields[at]?.isKnown && !words.includes(olds[at] ?? "")) refuse();
      const text = texts.join(" ");
      if ((edits.get(span.from)?.text ?? text) !== text) refuse();
      edits.set(span.from, { ...span, text });
    }
  }
  let result = "";
  let end = 0;
  for (
    const { from, to, text } of [...edits.values()].sort((one, other) => one.from - other.from)
  ) {
    if (from < end) throw new Error("cannot rewrite a command inside an argument that changes too");
    result += line.slice(end, from) + text;
    end = to;
  }
  return edits.size > 0 ? result + line.slice(end) : undefined;
}
