// Writes down what the walk over a line finds: its commands, and the files, folders and texts that they use.

import type * as Syntax from "unbash";
import type { Context, Feed, Text } from "./context.ts";
import { exists } from "./disk.ts";
import { type Field, plainField } from "./field.ts";
import { folderAt } from "./folders.ts";
import { textBudget } from "./limits.ts";
import type { LineContents } from "./line.ts";
import { hasXargs } from "./programs.ts";
import { onlyPrints } from "./scripts.ts";
import { type Branches, merged, type State } from "./states.ts";
import { filesInText, withNames } from "./streams.ts";
import { outputOf } from "./substitutions.ts";
import { documentText, fieldsOf, type Scope } from "./words.ts";

/** What has been found in one line so far. */
export class Notebook {
  readonly contents: LineContents = { runs: [], named: [], spend: textBudget() };
  /** What has been printed or given as input, and not yet read. */
  readonly printed: Text[] = [];
  /** Some variable's values have been forgotten, so any file that it named may be opened. */
  isBlurred = false;
  readonly #line: string;
  /** The forms in which each command has been noted, since many states give the same one. */
  readonly #noted = new WeakMap<Syntax.Command, Set<string>>();
  /** Whether each folder exists by now, on the disk or because the line has made it. */
  readonly #folders = new Map<string, boolean>();

  constructor(line: string) {
    this.#line = line;
  }

  /** All of these states, each once. */
  merged(...lists: State[][]): State[] {
    return merged(lists, () => this.isBlurred = true);
  }

  /** The states after these commands, however they ended. */
  either(...all: Branches[]): State[] {
    return this.merged(...all.flatMap(({ ok, failed }) => [ok, failed]));
  }

  /** Whether a folder exists by now. */
  hasFolder(folder: string): boolean {
    if (!this.#folders.has(folder)) this.#folders.set(folder, exists(folder));
    return !!this.#folders.get(folder);
  }

  /** Notes a folder that the line makes. */
  noteFolder(path: Field, { cwd }: State): void {
    const folder = folderAt(cwd, path);
    if (folder) this.#folders.set(folder, true);
  }

  /** What a word is expanded with in this state. */
  scope(state: State): Scope {
    const scope: Scope = {
      state,
      spend: this.contents.spend,
      outputOf: ({ script, text }) =>
        script && outputOf(script, text, scope, (it) => this.noteFolder(it, state)),
    };
    return scope;
  }

  /** Notes words that may name files. */
  noteNames(words: readonly Syntax.Word[], states: State[], isOpened: boolean): Field[] {
    return states.flatMap((state) =>
      words.flatMap((word) => fieldsOf(word, this.scope(state))).map((field) => {
        this.contents.named.push({ field, cwd: state.cwd, isOpened });
        return field;
      })
    );
  }

  /** This text, with its position if the line has it as it is after `from`. */
  textAt(text: string, from: number | undefined): Text {
    const offset = [0, 1].map((skip) => (from ?? NaN) + skip)
      .find((at) => at >= 0 && this.#line.startsWith(text, at));
    return { text, offset };
  }

  /** Notes the files and the texts of redirections. */
  noteRedirects(redirects: readonly Syntax.Redirection[], states: State[], context: Context): void {
    const at = ({ pos }: { pos: number }): number => (context.offset ?? NaN) + pos;
    const print = (textIn: (scope: Scope) => string, from: number): void =>
      new Set(states.map((state) => textIn(this.scope(state))))
        .forEach((text) => this.printed.push(this.textAt(text, from)));
    for (const each of redirects) {
      if (each.type === "HereDoc") print((scope) => documentText(each.body, scope), at(each.body));
      else if (each.target && each.type === "HereString") {
        const { target } = each;
        print((scope) => fieldsOf(target, scope).map(({ text }) => text).join(" "), at(target));
      } else if (each.target && !/&(\d+|-)$/.test(each.operator + each.target.text)) {
        this.noteNames([each.target], states, true);
      }
    }
  }

  /** A command's words, expanded, with their places in the line. */
  fieldsOf(node: Syntax.Command, state: State, { source, offset = NaN }: Context): Field[] {
    return [...node.name ? [node.name] : [], ...node.args].flatMap((word) => {
      if (word.type !== "Word") return plainField(word.text, false);
      const from = offset + word.pos;
      const span = {
        from,
        to: from + word.end - word.pos,
        isQuoted: source !== this.#line,
        isExpanded: /[$`]/.test(word.text),
      };
      return fieldsOf(word, this.scope(state), from >= 0 ? span : undefined);
    });
  }

  /** Notes one command, with what `xargs` adds to it and the files that its input names. */
  noteCommand(
    node: Syntax.Command,
    fields: Field[],
    { cwd }: State,
    context: Context,
    feed: Feed,
  ): Field[] {
    const { inputAt, isDoubtful, isElsewhere } = context;
    const runsXargs = hasXargs(fields) && !onlyPrints(fields[0]);
    const listing = runsXargs ? context.listing : undefined;
    if (listing) fields = withNames(fields, listing.names);
    else if (runsXargs) {
      const words = feed.input().flatMap(({ text }) => text.match(/\S+/g) ?? []);
      fields = [...fields, ...words.map((word) => plainField(word, false))];
    }
    const noted = this.#noted.get(node) ?? new Set();
    const key = [
      cwd,
      isDoubtful,
      isElsewhere,
      ...fields.map(({ pattern, isKnown }) => pattern + isKnown),
    ].join("\0");
    if (fields.length > 0 && !noted.has(key)) {
      const isFed = (inputAt !== undefined || runsXargs) && !listing;
      this.contents.runs.push({
        fields,
        cwd,
        isFed,
        isGuess: false,
        isDoubtful,
        isElsewhere,
        isFound: listing?.isFound,
      });
      this.#noted.set(node, noted.add(key));
    }
    for (const path of filesInText(fields, () => feed.input().map(({ text }) => text))) {
      this.contents.named.push({ field: plainField(path), cwd, isOpened: true });
    }
    return fields;
  }
}
