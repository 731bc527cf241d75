// Finds the project's files in any text, however a tool spells a place. The disk decides what is a
// path, so this needs no knowledge of the tool.

import { DEPENDENCY, QUOTED_CODE, type SourcePlace } from "./places.ts";

/** What is known of the files that a log names. */
export interface Files {
  /** The project's folder. */
  root: string;
  /** The absolute path that a program of the server means by a printed path, if it is a file of the project. */
  find(printed: string, source: string): string | undefined;
  /** The absolute path for any printed path, whether or not the file exists. */
  resolve(printed: string, source: string): string;
  /** Whether this file has just been edited. */
  isEdited(path: string): boolean;
  /** The time of the latest edit to a source, or 0. */
  editedAt: number;
}

/** A word that ends like a file's name. Brackets may be part of it, as in `app/(auth)/[id].ts`. */
const PATH = /(?<![^\s"'`<>|,=])(?:[^\s"'`<>|,=]{0,300}\.[A-Za-z]\w{0,9}(?![\w/\\]))/g;
/** As in `:2:10`, `(2,3)`, ` on line 3`, `", line 3` and `) [Line 2, Column 5]`. */
const POSITION =
  /^(?:\?[^\s:]*)?(?:[:(]|[\s"'`,:)[\]]{1,4}(?:(?:on|at) )?line:? ?| \(?(?=\d+:\d))(\d+)(?:[:,] ?(?:col(?:umn)?:? ?)?(\d+))?/i;

/** Every file of the project that these lines name, in order, with its line where that is given. */
export function mentionsIn(lines: readonly string[], source: string, files: Files): SourcePlace[] {
  return lines.flatMap((whole) => {
    if (QUOTED_CODE.test(whole)) return [];
    // The project's own path may hold spaces, so we shorten it to a dot.
    const line = whole.slice(0, 1000).replaceAll(`file://${encodeURI(files.root)}`, ".")
      .replaceAll(files.root, ".");
    return [...line.matchAll(PATH)].flatMap(({ 0: word, index = 0 }) => {
      // What comes before the path may be a bracket, or a word such as `render(` or `file:`.
      const spellings = [word, word.replace(/^.*?[([]|^\w\w+:/, "")];
      const file = DEPENDENCY.test(word)
        ? undefined
        : spellings.map((each) => files.find(each, source)).find(Boolean);
      const [, row, column] = POSITION.exec(line.slice(index + word.length)) ?? [];
      return file
        ? { file, line: row ? Number(row) : null, column: column ? Number(column) : null }
        : [];
    });
  });
}

/** The place that is most likely at fault: in a file that was just edited, and with a line. */
export function likeliest(places: readonly SourcePlace[], files: Files): SourcePlace | undefined {
  const edited = places.filter(({ file }) => files.isEdited(file));
  const [first] = edited.length > 0 ? edited : places;
  return places.find(({ file, line }) => file === first?.file && line !== null) ?? first;
}
