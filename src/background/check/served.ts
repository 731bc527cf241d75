// Finds the edited files that a server's answers show it to have as they are now.

import { builtin } from "../../system/runtime/builtins.ts";
import { attempt } from "../../util/errors.ts";
import type { ProjectFiles } from "./project_files.ts";
import type { Answer } from "./requests.ts";
import { sourceMapOf } from "./source_map.ts";
import { fileAt, textOf } from "./sources.ts";

/** A shorter text could be in any page by chance. */
const SHORTEST_TEXT = 8;
const MOST_PHRASES = 2000;

/**
 * Returns a function that says whether one of these files has been read, or written, since this call.
 * Most file systems note only the first read after a change.
 */
export function timeWatcher(
  paths: readonly string[],
  which: "atimeMs" | "mtimeMs",
): (path: string) => boolean {
  const timeOf = (path: string): number | undefined =>
    attempt(() => builtin("fs").statSync(path)[which]);
  const before = new Map(paths.map((path) => [path, timeOf(path)]));
  return (path) => before.has(path) && timeOf(path) !== before.get(path);
}

/** The quoted strings and runs of text in a page or a file. They are digests, since a page may show a secret. */
export function phrasesIn(text = ""): string[] {
  const phrases = text.slice(0, 200_000).split(/["'`<>{}\n]/).map((it) =>
    it.replace(/^[\s#*-]+/, "").trim()
  );
  return [...new Set(phrases)].filter((it) => /\p{L}./u.test(it)).slice(0, MOST_PHRASES)
    .map((it) => builtin("crypto").createHash("sha256").update(it).digest("base64").slice(0, 8));
}

/** The files among `paths` whose whole text is in one of the answers, or in an answer's source map. */
export async function heldIn(
  answers: readonly Answer[],
  paths: readonly string[],
  files: ProjectFiles,
  deadline: AbortSignal,
): Promise<string[]> {
  const good = answers.filter(({ status }) => status === 200 && paths.length > 0);
  const maps = await Promise.all(good.map((answer) => sourceMapOf(answer, deadline)));
  return paths.filter((path) => {
    const text = textOf(path) ?? "";
    const isIn = (whole = ""): boolean =>
      text.trim().length >= SHORTEST_TEXT &&
      (whole.includes(text.trim()) || whole.includes(JSON.stringify(text)));
    return good.some(({ body, finalUrl }, at) =>
      fileAt(finalUrl, files) === path && body === text || isIn(body) || isIn(maps[at])
    );
  });
}

/** The files among `paths` that hold a phrase which is new in a page since the last check, and is in no other of them. */
export function newlyShown(
  pages: readonly Answer[],
  earlier: Record<string, string[]>,
  paths: readonly string[],
): string[] {
  const added = pages.flatMap(({ url, body }) => {
    const old = earlier[url] && new Set(earlier[url]);
    return old ? phrasesIn(body).filter((it) => !old.has(it)) : [];
  });
  const owners = added.length > 0
    ? paths.map((path) => ({ path, phrases: new Set(phrasesIn(textOf(path))) }))
    : [];
  return added.map((phrase) => owners.filter(({ phrases }) => phrases.has(phrase)))
    .filter(({ length }) => length === 1).flat().map(({ path }) => path);
}
