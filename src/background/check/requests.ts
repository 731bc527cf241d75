// Asks a server for pages, from its own origin only.

import { httpGet } from "../../system/network/http.ts";
import { errorCode, messageOf } from "../../util/errors.ts";
import { displayValue } from "../../util/text.ts";
import { ServerError } from "../errors.ts";

const MOST_REDIRECTS = 5;
const MOST_PATHS = 20;
const LONGEST_PATH = 500;

/** What a server answered to one request. */
export interface CheckResponse {
  /** What was asked for. */
  url: string;
  /** The status, after any redirects within the server. Null if the request failed. */
  status: number | null;
  /** Why the request failed. */
  error?: string;
}

/** A response, and what is needed beside it. */
export interface Answer extends CheckResponse {
  /** The URL that answered, after any redirects. */
  finalUrl: string;
  type: string;
  /** The start of the page. */
  body: string;
  isLate: boolean;
}

/** Throws unless these are paths that stay on whichever server they are asked of. */
export function requirePaths(paths: unknown): asserts paths is readonly string[] {
  if (
    !Array.isArray(paths) || paths.length > MOST_PATHS ||
    paths.some((path) => typeof path !== "string")
  ) {
    throw new ServerError(
      "bad-option",
      `the paths must be a list of at most ${MOST_PATHS} strings`,
    );
  }
  for (const path of paths) {
    // URL parsers drop controls and take a backslash for a slash, so either could hide another host.
    // deno-lint-ignore no-control-regex
    if (/^\s*(?:[a-z][\w+.-]*:|\/\/)|[\\\0-\x1f]/i.test(path)) {
      throw new ServerError(
        "bad-option",
        `"${displayValue(path)}" is not a path. Give one such as /about, without a host`,
      );
    }
    if (new URL(path, "http://localhost").href.length > LONGEST_PATH) {
      throw new ServerError(
        "bad-option",
        `the path "${displayValue(path)}" is longer than ${LONGEST_PATH} characters`,
      );
    }
  }
}

async function follow(first: URL, as: "page" | "script", deadline: AbortSignal): Promise<Answer> {
  let url = first;
  for (let count = 0;; count++) {
    const { location, ...answer } = await httpGet(url, as, deadline);
    const isRedirect = answer.status >= 300 && answer.status < 400 && location;
    const next = isRedirect ? new URL(location, url) : undefined;
    if (next?.origin !== first.origin) {
      return { url: first.href, finalUrl: url.href, ...answer, isLate: false };
    }
    if (count === MOST_REDIRECTS) throw new Error("too many redirects");
    url = next;
  }
}

/** Requests a URL. */
export function request(url: URL, as: "page" | "script", deadline: AbortSignal): Promise<Answer> {
  return follow(url, as, deadline).catch((cause) => {
    const isLate = errorCode(cause) === "ETIMEDOUT";
    const error = displayValue(isLate ? "no answer in time" : errorCode(cause) ?? messageOf(cause));
    return { url: url.href, finalUrl: url.href, status: null, error, type: "", body: "", isLate };
  });
}

/** Whether the request failed, or the server did. */
export function hasFailed({ status }: CheckResponse): boolean {
  return status === null || status >= 500;
}
