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

/** Returns a function that says whether one of these files has been read since. Most file systems note only the first read after a change. */
export function readWatcher(paths: readonly string[]): (path: string) => boolean {
  const readTime = (path: string): number | undefined =>
    attempt(() => builtin("fs").statSync(path).atimeMs);
  const before = new Map(paths.map((path) => [path, readTime(path)]));
  return (path) => before.has(path) && readTime(path) !== before.get(path);
}

/** The quoted strings and runs of text in a page or a file. They are digests, since a page may show a secret. */
export function phrasesIn(text = ""): string[] {
  const phrases = text.slice(0, 200_000).split(/["'`<>{}\n]/).map((it) =>
    it.replace(/^[\s#*-]+/, "").trim()
  );
  return [...new Set(phrases)].filter((it) => /\p{L}./u.test(it)).slice(0, MOST_PHRASES)
    .map((it) => builtin("crypto").createHash("sha256").update(it).digest("base64").slice(0, 8));
}

/** Those of these files whose whole text is in one of these pages or scripts, or in its source map. */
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

/** Those of these files that alone have a phrase which a page did not have at the last check. */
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
