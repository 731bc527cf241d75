// Finds the scripts of a page, and the URLs at which a server gives out the project's own files.

import { builtin } from "../../system/runtime/builtins.ts";
import { isBelow } from "../../system/runtime/paths.ts";
import { attempt } from "../../util/errors.ts";
import type { ProjectFiles } from "./project_files.ts";
import type { Answer } from "./requests.ts";

const SCRIPT_TAG = /<script\b[^<>]{0,2000}>/gi;
/** A server that does not compile runs other kinds of file when they are requested, as PHP does. */
const FOR_BROWSERS = /\.(?:m?js|css|html)$/;
/** A server that compiles takes any other kind of file for JavaScript, and fails on it. */
const COMPILED = /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/;
const STYLE_SHEET = /\.(?:p?css|s[ac]ss|less|styl)$/;
/** Beside a framework's components, a plain script may be for the server alone. */
export const PLAIN_SCRIPT: RegExp = /\.[cm]?[jt]s$/;
/** A test imports its runner, which a dev server would start to bundle for the browser. */
const TEST = /\.(?:test|spec)\.\w+$/;
/** A larger file is not read, so its text proves nothing. */
const MOST_BYTES = 5_000_000;

/** Whether a browser would load this file as a module, from a server that compiles it. */
export function isBrowserModule(path: string): boolean {
  return COMPILED.test(path) && !TEST.test(path) && !path.endsWith(".astro");
}

function scriptTags({ type, body }: Answer): string[] {
  const isHtml = /html/.test(type) || (!type && /^\s*</.test(body));
  const tags = isHtml ? body.replace(/<!--[^]*?(?:-->|$)/g, "").match(SCRIPT_TAG) ?? [] : [];
  return tags.filter((tag) =>
    !/\bnomodule\b|type=["']?(?!module|text\/javascript|["'])/i.test(tag)
  );
}

/** Whether a browser would run anything for this page. */
export function hasScripts(page: Answer): boolean {
  return scriptTags(page).length > 0;
}

/** The URLs of a page's scripts on its own origin. */
export function scriptsOf(page: Answer): string[] {
  const href = /<base\s[^<>]{0,500}?href=["']?([^"'\s>]+)/i.exec(page.body)?.[1] ?? "";
  // A browser ignores a base that is no URL.
  const base = attempt(() => new URL(href, page.finalUrl)) ?? page.finalUrl;
  return scriptTags(page).flatMap((tag) => {
    const [, , quoted, bare] = /\ssrc=(?:(["'])(.*?)\1|([^\s>]+))/i.exec(tag) ?? [];
    const source = (quoted ?? bare)?.replaceAll("&amp;", "&");
    const url = source && attempt(() => new URL(source, base));
    return url && url.origin === new URL(page.finalUrl).origin ? url.href : [];
  });
}

/** The file of the project that a URL stands for, if there is one. */
export function fileAt(url: string, files: ProjectFiles): string | undefined {
  const path = attempt(() => decodeURIComponent(new URL(url).pathname)) ?? "";
  const names = path.replace(/\/$/, "/index.html").replace(/^.*\/@fs\//, "/").split("/");
  if (names.includes("node_modules")) return undefined;
  // A server may put its own folders before the path, such as /static or /_nuxt.
  return names.slice(1).map((_, at) => files.find(`/${names.slice(at + 1).join("/")}`, "")).find(
    Boolean,
  );
}

/** A file's text, or nothing. Where it can, it leaves the time of the last read alone, which is a proof of its own. */
export function textOf(path: string): string | undefined {
  const { constants, readFileSync, statSync } = builtin("fs");
  const stats = attempt(() => statSync(path));
  if (!stats?.isFile() || stats.size > MOST_BYTES) return undefined;
  const read = (flag: unknown): string | undefined =>
    attempt(() => readFileSync(path, { encoding: "utf8", flag: flag as string }));
  return read(constants.O_NOATIME) ?? read("r");
}

/** Whether a compiler can take this file alone. An imported style sheet may need what its importer defines. */
function compilesAlone(path: string, { sources }: ProjectFiles): boolean {
  if (!STYLE_SHEET.test(path)) return COMPILED.test(path) && !TEST.test(path);
  const { name } = builtin("path").parse(path);
  return !name.startsWith("_") &&
    !sources.some((other) =>
      other !== path && STYLE_SHEET.test(other) &&
      textOf(other)?.match(/@(?:import|use|forward)\b.*/g)?.some((line) => line.includes(name))
    );
}

/** The URL under which Vite serves, if this answer is Vite's client or a page that imports a module from Vite. */
function viteBaseOf({ finalUrl, type, body }: Answer): URL | undefined {
  if (finalUrl.endsWith("/@vite/client")) return new URL("..", finalUrl);
  const base = /html/.test(type) && /\bimport[( ]["']([./]*\/)@(?:fs|id)\//.exec(body)?.[1];
  return base && !base.startsWith("//") ? new URL(base, finalUrl) : undefined;
}

/** Where the server would give out this file, going by where it has given out these pages and scripts. */
export function urlOfFile(
  path: string,
  served: readonly Answer[],
  files: ProjectFiles,
): URL | undefined {
  const { dirname, relative, sep } = builtin("path");
  // Vite does not decode a sign that a path may hold, such as the `+` of SvelteKit's files.
  const encoded = (part: string): string =>
    encodeURI(part.replaceAll(sep, "/")).replace(/[?#]/g, encodeURIComponent);
  // `compilesAlone` may read every style sheet, so it is called only once a server is seen to compile.
  let compiles: boolean | undefined;
  const isModule = (): boolean => compiles ??= compilesAlone(path, files);
  for (const { finalUrl, status, body, type } of served) {
    const known = status === 200 && fileAt(finalUrl, files);
    if (!known || !isBelow(path, dirname(known))) continue;
    const isAsItIs = body === textOf(known);
    if (isAsItIs ? FOR_BROWSERS.test(path) : /javascript/.test(type) && isModule()) {
      return new URL(`./${encoded(relative(dirname(known), path))}`, finalUrl);
    }
  }
  const vite = served.map(viteBaseOf).find(Boolean);
  const isPlainVite = served.some(({ finalUrl, type }) =>
    /javascript/.test(type) && fileAt(finalUrl, files)
  );
  const isLinked = isPlainVite && !isBelow(path, files.root);
  if (!vite || (PLAIN_SCRIPT.test(path) && !isLinked) || !isModule()) return undefined;
  return new URL(`./@fs/${encoded(path).replace(/^\//, "")}`, vite);
}
