// One round of requests: the pages, their scripts, and the edited files where the server gives out source.

import { builtin } from "../../system/runtime/builtins.ts";
import { describeRun } from "../control/status.ts";
import { readRun } from "../observe/runs.ts";
import { printedUrls } from "../observe/urls.ts";
import type { Claim } from "../store/store.ts";
import type { Notes } from "./notes.ts";
import { pageFor } from "./pages.ts";
import type { ProjectFiles } from "./project_files.ts";
import { type Answer, hasFailed, request } from "./requests.ts";
import { heldIn, newlyShown, timeWatcher } from "./served.ts";
import { scriptsOf, textOf, urlOfFile } from "./sources.ts";

const MOST_SCRIPTS = 40;
const MOST_SOURCES = 40;
const MOST_GUESSES = 5;

/** What a round asked for and got. */
export interface Round {
  /** With the pages that we guessed from the paths of edited files, unless a guess was wrong. */
  pages: Answer[];
  scripts: Answer[];
  /** The files of the project that were asked for directly. */
  sources: (Answer & { path: string })[];
  /** Every answer, and the answers that make a check fail or came too late. */
  answers: Answer[];
  failed: Answer[];
  /** The proofs that the answers gave, as `Observations` describes them. */
  served: string[];
  servedAlone: string[];
}

/** The round of a server that has no URL. */
export const NO_ROUND: Round = {
  pages: [],
  scripts: [],
  sources: [],
  answers: [],
  failed: [],
  served: [],
  servedAlone: [],
};

/** The server's first URL, and each other that it has printed, even long after it was ready. */
export function announcedUrls({ file }: Claim): URL[] {
  const run = readRun(file);
  const endpoints = run.findings?.endpoints;
  const printed = endpoints ? printedUrls(endpoints) : run.record?.printed ?? [];
  return (describeRun(run)?.urls ?? []).filter((url, at) => at === 0 || printed.includes(url))
    .map((url) => new URL(url));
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
  return [...new Set(guesses)].filter((href) => !pages.some(({ url }) => url === href))
    .map((href) => new URL(href));
}

async function requestInTurn(urls: readonly URL[], deadline: AbortSignal): Promise<Answer[]> {
  const answers: Answer[] = [];
  for (const url of urls) answers.push(await request(url, "page", deadline));
  return answers;
}

/**
 * Requests the `paths` that the user named, or else the `roots` that the server announced.
 * `unproven` are the edited files to find proof for.
 */
export async function requestRound(
  { roots, paths, unproven }: { roots: URL[]; paths: readonly string[]; unproven: string[] },
  files: ProjectFiles,
  notes: Notes,
  deadline: AbortSignal,
): Promise<Round> {
  const wasRead = timeWatcher(unproven, "atimeMs");
  const wasWritten = timeWatcher(unproven, "mtimeMs");
  const wanted = [...new Set([...files.edits.map(({ path }) => path), ...notes.suspects])]
    .slice(-MOST_SOURCES).filter(builtin("fs").existsSync);
  const named = paths.map((path) => new URL(path, roots[0]));
  const asked = await requestInTurn(named.length > 0 ? named : roots, deadline);
  const guesses = await requestInTurn(guessesFor(wanted, asked, files, roots), deadline);
  const pages = [...asked, ...guesses.filter(({ status }) => status !== 404)];
  const shown = pages.filter((page) => !hasFailed(page));
  const scripts = await Promise.all(
    [...new Set(shown.flatMap(scriptsOf))].slice(0, MOST_SCRIPTS)
      .map((url) => request(new URL(url), "script", deadline)),
  );
  const doubted = wanted.filter((path) => unproven.includes(path));
  const served = [
    // Old code that fails may read the new file too, as Python does to print a stack.
    ...shown.length === pages.length ? unproven.filter(wasRead) : [],
    // A file that changes again as we ask is one that the server writes itself.
    ...unproven.filter(wasWritten),
    ...await heldIn([...shown, ...scripts], doubted, files, deadline),
    ...newlyShown(shown, notes.phrases, doubted),
  ];
  const sources: Round["sources"] = [];
  const servedAlone: string[] = [];
  for (const path of wanted) {
    const url = urlOfFile(path, [...scripts, ...shown], files);
    if (!url) continue;
    const answer = await request(url, path.endsWith(".html") ? "page" : "script", deadline);
    sources.push({ ...answer, path });
    // A script that is given out unchanged may also be the server's own code, so a page must load it.
    if (!doubted.includes(path) || (/\.m?js$/.test(path) && answer.body === textOf(path))) continue;
    // A compiler keeps no failure, so its 500 is about the file as it is now.
    if (answer.status === 500 || wasRead(path)) servedAlone.push(path);
    else servedAlone.push(...await heldIn([answer], [path], files, deadline));
  }
  const answers = [...asked, ...guesses, ...scripts, ...sources];
  const needed = named.length > 0 ? [...asked, ...scripts] : scripts;
  const failed = answers.filter((it) =>
    hasFailed(it) || (it.status === 404 && needed.includes(it))
  );
  return { pages, scripts, sources, answers, failed, served, servedAlone };
}
