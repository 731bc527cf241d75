// Reads a host's settings, for the questions that its file asks.

import type { Survey } from "../hooks/internal.ts";
import type { HostId } from "../hooks/mod.ts";
import { attempt } from "../util/errors.ts";
import { withoutEntries } from "./entries.ts";
import { fileFor, userFolder } from "./host_files.ts";
import { treeOf, valueOf } from "./json_text.ts";
import { peer } from "./peers.ts";
import { readText } from "./write.ts";

function contentOf(file: string): unknown {
  const text = attempt(() => readText(file));
  if (!text) return undefined;
  // The parser is loaded outside the attempt. Otherwise a missing parser would look like a missing setting.
  const toml = file.endsWith(".toml") && peer("smol-toml");
  return attempt(() => toml ? toml.parse(text.replace(/^\uFEFF/, "")) : valueOf(treeOf(text)));
}

/** What a host's file may ask, about a guard in the settings of `project` or, with none, of the user. */
export function surveyOf(
  host: HostId,
  project: string | undefined,
  plugin: string,
  here = project,
): Survey {
  return {
    project,
    here,
    plugin,
    userFolder: userFolder(host),
    file: fileFor(host, project, plugin),
    setting: (file, ...keys) =>
      keys.reduce(
        (inner, key) => (inner as Record<string, unknown> | undefined)?.[key],
        contentOf(file),
      ),
    withoutOurs: (file) =>
      attempt(() => valueOf(treeOf(withoutEntries(readText(file) ?? "", () => true)))) ?? {},
  };
}
