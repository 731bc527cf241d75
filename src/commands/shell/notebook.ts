// Writes down what the walk over a line finds: its commands, and the files, folders and texts that they use.

import type * as Syntax from "unbash";
import type { Context, Feed, Text } from "./context.ts";
import { exists, isLocal } from "./disk.ts";
import { type Field, plainField } from "./field.ts";
import { placeAt } from "./folders.ts";
import { addRun, type LineContents, type NamedWord } from "./line.ts";
import { onlyPrints } from "../programs/table.ts";
import { hasXargs } from "../programs/wrappers.ts";
import { wildcardExpander } from "./wildcards.ts";
import { type Branches, merged, type State } from "./states.ts";
import { filesInText, withNames } from "../programs/streams.ts";
import { outputOf } from "./substitutions.ts";
import { documentText, fieldsOf, type Scope } from "./words.ts";

/** What has been found in one line so far. */
export class Notebook {
  readonly contents: LineContents;
  /** What has been printed or given as input, and not yet read. */
  readonly printed: Text[] = [];
  /** Some variable's values have been forgotten, so any file that it named may be opened. */
  isBlurred = false;
  readonly #line: string;
  /** The forms in which each command has been noted, since many states give the same one. */
  readonly #noted = new WeakMap<Syntax.Command, Set<string>>();
  /** Whether each folder exists by now, on the disk or because the line has made it. */
  readonly #folders = new Map<string, boolean>();

  readonly #expand = wildcardExpander();

  constructor(line: string, contents: LineContents) {
    this.contents = contents;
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

  /** Whether a folder exists by now. One with a wildcard does if anything matches it. */
  hasFolder(folder: string): boolean {
    if (!this.#folders.has(folder)) {
      const [root = ""] = folder.split("/", 1);
      const hasMatch = (): boolean =>
        /[*?]/.test(folder) && isLocal(folder) &&
        this.#expand(root, folder.slice(root.length), false).length > 0;
      this.#folders.set(folder, exists(folder) || hasMatch());
    }
    return !!this.#folders.get(folder);
  }

  /** Notes a folder that the line makes. */
  noteFolder(path: Field, state: State): void {
    const folder = placeAt(state, path).cwd;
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
  noteNames(words: readonly Syntax.Word[], states: State[], use: NamedWord["use"]): Field[] {
    return states.flatMap((state) =>
      words.flatMap((word) => fieldsOf(word, this.scope(state))).map((field) => {
        this.contents.named.push({ field, cwd: state.cwd, use });
        return field;
      })
    );
  }

  /** This text, with its position if the line has exactly this text at `from` or after a quote there. */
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
        this.noteNames([each.target], states, each.operator.includes(">") ? "written" : "read");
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
    { cwd, isVague }: State,
    context: Context,
    feed: Feed,
  ): Field[] {
    const { inputAt, isDoubtful, elsewhere, from, to } = context;
    const input = this.printed.slice(inputAt ?? Infinity).map(({ text }) => text);
    this.contents.spend(input.length);
    const runsXargs = hasXargs(fields) && !onlyPrints(fields[0]);
    const listing = runsXargs ? context.listing : undefined;
    if (listing) fields = withNames(fields, listing.names);
    else if (runsXargs) {
      const words = feed.input().flatMap(({ text }) => text.match(/\S+/g) ?? []);
      fields = [...fields, ...words.map((word) => plainField(word, false))];
    }
    const noted = this.#noted.get(node) ?? new Set();
    const words = fields.map(({ pattern, isKnown }) => isKnown ? pattern : [pattern]);
    const key = JSON.stringify([
      cwd,
      isVague,
      isDoubtful,
      elsewhere?.place,
      !to,
      input.length,
      words,
    ]);
    if (fields.length === 0 || noted.has(key)) return fields;
    this.#noted.set(node, noted.add(key));
    const isFed = (inputAt !== undefined || runsXargs) && !listing;
    const around = { cwd, isVague, isDoubtful, elsewhere, from, to };
    addRun(this.contents, { ...around, fields, input, isFed, isFound: listing?.isFound });
    for (const { path, use } of filesInText(fields, input)) {
      this.contents.named.push({ field: plainField(path), cwd, use });
    }
    return fields;
  }
}
