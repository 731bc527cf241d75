// Says where each part of a bundle came from, without a path of this machine.

import { builtin } from "../../system/runtime/builtins.ts";
import { foldersFrom, isBelow } from "../../system/runtime/paths.ts";
import { has } from "../../system/runtime/project.ts";
import { attempt } from "../../util/errors.ts";
import { pathFrom } from "../guard.ts";
import { OWN_ROOT, textAt } from "./imports.ts";

const LICENCE_FILES = [
  "LICENSE",
  "LICENSE.md",
  "LICENSE.txt",
  "LICENCE",
  "license",
  "license.md",
  "LICENSE-MIT",
  "NOTICE",
];

/** The package that a file belongs to. */
export interface Origin {
  name: string;
  /** The URL of its folder. */
  root: string;
  /** The file, from that folder. */
  path: string;
}

function urlOf(place: string): string {
  return /^https?:/.test(place) ? place : builtin("url").pathToFileURL(place).href;
}

/** The package of a file or a URL. Undefined for a file of this project's own. */
export function originOf(place: string, project: string): Origin | undefined {
  const url = urlOf(place);
  const within = (root: string, name: string): Origin => ({
    name,
    root,
    path: url.slice(root.length),
  });
  const [, folder, installed] = /^(.*\/node_modules\/((?:@[^/]+\/)?[^/]+)\/)/.exec(url) ?? [];
  if (folder && installed) return within(folder, installed);
  if (["src/", "esm/", "mod.ts"].some((part) => url.startsWith(OWN_ROOT + part))) {
    return within(OWN_ROOT, "is-ai-agent");
  }
  // A package on JSR is in a folder for its version.
  const [remote, name] = /^https?:\/\/[^/]+\/(?:(@[^/]+\/[^/]+)\/[^/]+\/)?/.exec(url) ?? [];
  if (remote) return within(remote, name ?? remote.slice(0, -1));
  if (isBelow(place, project)) return undefined;
  const { dirname, basename } = builtin("path");
  const root = foldersFrom(dirname(place)).find((it) => has(it, "package.json")) ?? dirname(place);
  const manifest = attempt(() =>
    JSON.parse(builtin("fs").readFileSync(`${root}/package.json`, "utf8"))
  );
  return {
    name: manifest?.name ?? basename(root),
    root: urlOf(`${root}/`),
    path: pathFrom(root, place),
  };
}

/** The licences of these packages, as comments. */
export async function licenceComments(origins: readonly Origin[]): Promise<string> {
  const packages = [...new Map(origins.map(({ root, name }) => [root, name]))];
  const notices = await Promise.all(packages.map(async ([root, name]) => {
    const texts = await Promise.all(
      LICENCE_FILES.map((file) => textAt(root + file).catch(() => "")),
    );
    // A file system that ignores case gives one file under several names.
    const lines = [...new Set(texts)].join("\n").trim().split(/\r\n|[\r\n\u2028\u2029]/);
    return [`This file includes code of ${name}.`, "", ...lines, ""];
  }));
  const comments = notices.map((lines) =>
    lines.map((line) => `${`// ${line}`.trimEnd()}\n`).join("")
  );
  return [...new Set(comments)].sort().join("");
}
