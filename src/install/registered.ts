// Finds the guards that hosts' files start.

import type { HostId } from "../hooks/mod.ts";
import { attempt } from "../util/errors.ts";
import { entriesIn } from "./entries.ts";
import { type Mention, mentionIn, type Scope } from "./guard.ts";
import { HOST_IDS, pastedFilesOf, settingsFolders, settingsOf } from "./host_files.ts";

/** One guard in the settings that one host has in one folder. */
export interface Registration extends Mention {
  host: HostId;
  /** Undefined for the user's settings. */
  project: string | undefined;
  file: string;
  /** A person pasted it there, so we do not change it. */
  isPasted: boolean;
}

/** Every registration in this scope. `starts` are folders in it whose own settings count too. */
export function registrationsIn(scope: Scope, starts: readonly string[]): Registration[] {
  const all = settingsFolders(scope, starts).flatMap((project) =>
    HOST_IDS.flatMap((host) => {
      const pasted = project ? [] : pastedFilesOf(host);
      return [...settingsOf(host, project), ...pasted].flatMap((each) => {
        // A file that is not valid JSON still shows which guards it is meant to run.
        const mentions = attempt(() => entriesIn(each.text)) ??
          each.text.split(/\n(?!\s*\.)/).flatMap((statement) => mentionIn(statement) ?? []);
        const place = { host, project, file: each.file, isPasted: pasted.includes(each) };
        return mentions.map(({ name, runtime, oldSource }) => ({
          ...place,
          name,
          runtime,
          ...oldSource && { oldSource },
        }));
      });
    })
  );
  const keyOf = ({ file: _file, runtime: _runtime, ...rest }: Registration): string =>
    JSON.stringify(rest);
  return all.filter((one, at) => all.findIndex((other) => keyOf(other) === keyOf(one)) === at);
}
