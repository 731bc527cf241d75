// What one check leaves for the next, in a file beside the log. Without the file, a check only knows less.

import type { Finding } from "../../problems/findings.ts";
import { builtin } from "../../system/runtime/builtins.ts";
import { replaceFile } from "../../system/runtime/files.ts";
import { attempt } from "../../util/errors.ts";
import { type Claim, fileBeside } from "../store/store.ts";
import type { Edit, Visit } from "./observations.ts";
import { scan, sourcesAmong } from "./scan.ts";

const MOST_KEPT_EDITS = 40;

/** What still matters after the server has been restarted. */
interface LastingNotes {
  /** The oldest first. */
  edits: Edit[];
  /** The files that were at fault at the last check. */
  suspects: string[];
  /** The server has listened at some time, so it is no tool without pages. */
  hadUrl: boolean;
}

/** What is known of one start of a server. */
export interface Notes extends LastingNotes {
  startedAt: string;
  /** When the server came to rest after a check had restarted it. What changed until then, it wrote itself. */
  restedAt?: number;
  /** The project's files, without what git ignores. A deletion can be seen only by comparing with this list. */
  sources: string[];
  /** The position in the log up to which `findings` go. */
  position: number;
  findings: Finding[];
  startErrors?: string[] | undefined;
  visits: Visit[];
  checkedAt: number;
  /** By URL, digests of the phrases that a page had. */
  phrases: Record<string, string[]>;
}

/** The part of the notes that is carried over to the server's next start. */
function lastingNotes({ edits, suspects, hadUrl }: LastingNotes): LastingNotes {
  return { edits: edits.slice(-MOST_KEPT_EDITS), suspects, hadUrl };
}

/** The notes on the latest start of this run. */
export function readNotes({ file, record }: Claim): Notes {
  const stored: Notes | undefined = attempt(() =>
    JSON.parse(builtin("fs").readFileSync(fileBeside(file, "log.notes"), "utf8"))
  );
  if (stored?.startedAt === record.started_at) return stored;
  return {
    ...lastingNotes(stored ?? { edits: [], suspects: [], hadUrl: false }),
    startedAt: record.started_at,
    sources: [],
    position: 0,
    findings: [],
    visits: [],
    checkedAt: 0,
    phrases: {},
  };
}

/** Saves the notes, if there is room. */
export function saveNotes({ file }: Claim, notes: Notes): void {
  attempt(() => replaceFile(fileBeside(file, "log.notes"), JSON.stringify(notes)));
}

/** Notes how things stand as a server becomes ready, for its first check to compare with. */
export function noteReady(claim: Claim): void {
  const notes = readNotes(claim);
  const sources = sourcesAmong(scan(claim.record.project));
  saveNotes(claim, { ...notes, sources, hadUrl: notes.hadUrl || !!claim.record.url });
}
