// One round of requests: the pages, their scripts, and the edited files where the server gives out source.

import { builtin } from "../../system/runtime/builtins.ts";
import type { Notes } from "./notes.ts";
import { pageFor } from "./pages.ts";
import type { ProjectFiles } from "./project_files.ts";
import { type Answer, hasFailed, request } from "./requests.ts";
import { heldIn, newlyShown, readWatcher } from "./served.ts";
import { scriptsOf, textOf, urlOfFile } from "./sources.ts";

const MOST_SCRIPTS = 40;
const MOST_SOURCES = 40;
const MOST_GUESSES = 5;

/** What a round asked for and got. */
export interface Round {
  pages: Answer[];
  /** The pages that we guessed from the paths of edited files. */
  guesses: Answer[];
  scripts: Answer[];
  /** The files of the project that were asked for directly. */
  sources: (Answer & { path: string })[];
  /** The unproven files that the answers show the server to have. */
  served: string[];
}

/** The pages of a round, without the guesses that turned out wrong. */
export function pagesOf({ pages, guesses }: Pick<Round, "pages" | "guesses">): Answer[] {
  return [...pages, ...guesses.filter(({ status }) => status !== 404)];
}

function guessesFor(
  paths: readonly string[],
  pages: readonly Answer[],
  { root }: ProjectFiles,
  roots: readonly URL[],
): URL[] {
  const guesses = roots.flatMap((url) => {
    const own = pages.filter((page) => page.url.startsWith(`${url.origin}/`));
    // A second server, such as an API, may have an endpoint at the same path.
    if (roots.length > 1 && !own.some(({ type }) => type.includes("html"))) return [];
    const isNext = own.some(({ body }) => body.includes("/_next/"));
    return paths.flatMap((path) => pageFor(builtin("path").relative(root, path), isNext) ?? [])
      .slice(-MOST_GUESSES).map((page) => new URL(page, url).href);
  });
  return [...new Set(guesses)].filter((href) => !pages.some(({ url }) => url === href)).map((
    href,
  ) => new URL(href));
}

/** Requests these pages. `roots` are the URLs that the server announced, and `unproven` the files to find proof for. */
export async function requestRound(
  { urls, roots, unproven }: {
    urls: readonly URL[];
    roots: readonly URL[];
    unproven: readonly string[];
  },
  files: ProjectFiles,
  notes: Notes,
  deadline: AbortSignal,
): Promise<Round> {
  const wasRead = readWatcher(unproven);
  const edited = files.edits.filter(({ kind, path }) =>
    kind === "source" || (kind === "ignored" && notes.used.includes(path))
  ).map(({ path }) => path);
  const wanted = [...new Set([...edited, ...notes.suspects])].slice(-MOST_SOURCES).filter(
    builtin("fs").existsSync,
  );
  const [pages, guesses]: [Answer[], Answer[]] = [[], []];
  for (const url of urls) pages.push(await request(url, "page", deadline));
  for (const url of guessesFor(wanted, pages, files, roots)) {
    guesses.push(await request(url, "page", deadline));
  }
  const shown = pagesOf({ pages, guesses }).filter((page) => !hasFailed(page));
  const scripts = await Promise.all(
    [...new Set(shown.flatMap(scriptsOf))].slice(0, MOST_SCRIPTS).map((url) =>
      request(new URL(url), "script", deadline)
    ),
  );
  const round: Round = { pages, guesses, scripts, sources: [], served: unproven.filter(wasRead) };
  const code = [...shown, ...scripts];
  for (const path of wanted) {
    const url = urlOfFile(path, [...scripts, ...shown], files);
    if (!url) continue;
    const answer = await request(url, path.endsWith(".html") ? "page" : "script", deadline);
    round.sources.push({ ...answer, path });
    // A script that is merely given out may also be the server's own code, so a page must load it.
    if (/\.m?js$/.test(path) && answer.body === textOf(path)) continue;
    code.push(answer);
    if (wasRead(path)) round.served.push(path);
  }
  const doubted = wanted.filter((path) => unproven.includes(path));
  round.served.push(
    ...await heldIn(code, doubted.filter((path) => !round.served.includes(path)), files, deadline),
    ...newlyShown(shown, notes.phrases, doubted),
  );
  return round;
}
