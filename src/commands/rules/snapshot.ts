// Records a repository's uncommitted work as a commit. It uses an index of its own, so it adds only objects
// and an entry in one reflog.

import { builtin } from "../../system/runtime/builtins.ts";
import { git } from "../../system/spawning/git.ts";
import { attempt, errorCode } from "../../util/errors.ts";

/** Each save replaces the last one here, so that git's expiry of the reflog clears the old ones. */
const SAVES_REF = "refs/is-ai-agent/saves";
const LARGEST_FILE = 10_000_000;
const MOST_BYTES = 100_000_000;
const MOST_FILES = 10_000;

/** The repository's own hooks and caches have no part in a save. Another save may hold the ref's lock for a moment. */
// deno-fmt-ignore
const SETTINGS = [
  "core.hooksPath=/dev/null", "core.fsmonitor=false", "core.splitIndex=false", "core.sparseCheckout=false",
  "core.filesRefLockTimeout=3000",
].flatMap((setting) => ["-c", setting]);
/** With these, a save needs no identity, and `git status` does not refresh the real index. */
const VARIABLES = {
  GIT_AUTHOR_NAME: "is-ai-agent",
  GIT_AUTHOR_EMAIL: "is-ai-agent@localhost",
  GIT_COMMITTER_NAME: "is-ai-agent",
  GIT_COMMITTER_EMAIL: "is-ai-agent@localhost",
  GIT_OPTIONAL_LOCKS: "0",
};

/** How to take one. */
export interface SnapshotOptions {
  /** The stashes become parents of the commit, so that git keeps them after they are dropped. */
  keepsStashes: boolean;
  isSecret(path: string): boolean;
  /** The time, as `Date.now()` gives it, at which to give up. */
  deadline: number;
}

/** What was saved. */
export interface Snapshot {
  /** Undefined if there was nothing to save. */
  commit: string | undefined;
  hasFiles: boolean;
  stashes: string[];
  leftOut: { path: string; why: string }[];
}

type Git = (args: string[], input?: string) => string;

/** A file that differs from the last commit. */
interface Change {
  path: string;
  /** The mode that git sees for a file that it tracks. */
  mode?: string | undefined;
  /** The mode and id of a staged version that is neither the committed one nor the one on the disk. */
  staged?: string | undefined;
}

/** The last commit, if there is one, and the changes. Git lists tracked files first. */
function statusOf(run: Git): { head: string | undefined; changes: Change[] } {
  const options = ["--porcelain=v2", "-z", "--branch", "--untracked-files=all", "--no-renames"];
  const records = run(["status", ...options, "--no-ahead-behind"]).split("\0");
  const head = /^# branch\.oid ([\da-f]+)$/.exec(records[0] ?? "")?.[1];
  const changes = records.flatMap((record): Change[] => {
    const words = record.split(" ");
    const [kind, states = "", , , stagedMode, mode, , stagedId] = words;
    if (kind === "?") return [{ path: record.slice(2) }];
    if (kind === "u") return [{ path: words.slice(10).join(" ") }];
    const staged = /^[AMT][MTD]$/.test(states) ? `${stagedMode} ${stagedId}` : undefined;
    return kind === "1" ? [{ path: words.slice(8).join(" "), mode, staged }] : [];
  });
  return { head, changes };
}

/** Sorts the changes into files to store, links to store, files that are gone, and files that are left out. */
function sorted(top: string, changes: Change[], isSecret: SnapshotOptions["isSecret"]) {
  const fs = builtin("fs");
  const files: { path: string; mode: string }[] = [];
  const links: string[] = [];
  const gone: string[] = [];
  const leftOut: Snapshot["leftOut"] = [];
  let bytes = 0;
  for (const { path, mode } of changes) {
    const file = `${top}/${path}`;
    const stats = attempt(() => fs.lstatSync(file));
    const size = stats?.size ?? 0;
    const reasons = {
      "its name is not UTF-8": !stats && path.includes("\ufffd"),
      "another repository": path.endsWith("/") || mode === "160000",
      "may hold secrets": stats?.isFile() && isSecret(file),
      [`over ${LARGEST_FILE / 1e6} MB`]: size > LARGEST_FILE,
      "too much in all": stats && (bytes + size > MOST_BYTES || files.length >= MOST_FILES),
      "cannot be read": stats?.isFile() &&
        !attempt(() => (fs.accessSync(file, fs.constants.R_OK), true)),
    };
    const why = Object.entries(reasons).find(([, applies]) => applies)?.[0];
    if (why) leftOut.push({ path, why });
    else if (stats?.isSymbolicLink()) links.push(path);
    else if (!stats?.isFile()) gone.push(path);
    else {
      bytes += size;
      files.push({
        path,
        mode: mode?.startsWith("100") ? mode : stats.mode & 0o100 ? "100755" : "100644",
      });
    }
  }
  return { files, links, gone, leftOut };
}

/** Writes the commit, unless the last save has the same content. */
function commitWork(run: Git, top: string, { keepsStashes, isSecret }: SnapshotOptions): Snapshot {
  const { head, changes } = statusOf(run);
  const { files, links, gone, leftOut } = sorted(top, changes, isSecret);
  const stashes = keepsStashes ? run(["stash", "list", "--format=%H"]).match(/\w+/g) ?? [] : [];
  const hasFiles = files.length + links.length + gone.length > 0;
  if (!hasFiles && stashes.length === 0) return { commit: undefined, hasFiles, stashes, leftOut };

  const lines = (items: string[], end: string): string => items.map((item) => item + end).join("");
  const commitOf = (tree: string, parents: string[], subject: string): string =>
    run([
      "commit-tree",
      "--no-gpg-sign",
      ...parents.flatMap((id) => ["-p", id]),
      "-m",
      subject,
      tree,
    ]).trim();
  run(["read-tree", head ?? "--empty"]);
  const staged = changes.filter(({ path, staged }) => staged && !isSecret(`${top}/${path}`));
  const setEntries = (entries: string[]): string =>
    run(["update-index", "-z", "--add", "--replace", "--index-info"], lines(entries, "\0"));
  if (staged.length > 0) setEntries(staged.map(({ path, staged }) => `${staged}\t${path}`));
  const stagedTree = staged.length > 0 ? run(["write-tree"]).trim() : "";
  // Without filters, git stores each file's own bytes, whatever its settings for line ends are.
  const quoted = files.map(({ path }) =>
    `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`
  );
  const ids = run(["hash-object", "-w", "--no-filters", "--stdin-paths"], lines(quoted, "\n"))
    .split("\n");
  if (gone.length > 0) run(["update-index", "-z", "--force-remove", "--stdin"], lines(gone, "\0"));
  setEntries(files.map(({ path, mode }, at) => `${mode} ${ids[at]}\t${path}`));
  if (links.length > 0) {
    run(["update-index", "-z", "--add", "--replace", "--stdin"], lines(links, "\0"));
  }
  const tree = run(["write-tree"]).trim();

  // The message lists all that the commit holds, so two saves of the same work have the same message.
  const contents = [tree, head, stagedTree, ...stashes].filter(Boolean).join(" ");
  const subject = `Uncommitted work\n\n${contents}`;
  const last = run(["for-each-ref", "--format=%(objectname) %(body)", SAVES_REF]).trim();
  const [lastCommit = ""] = last.split(" ", 1);
  if (last === `${lastCommit} ${contents}`) {
    return { commit: lastCommit, hasFiles, stashes, leftOut };
  }
  const base = head ? [head] : [];
  const stagedCommit = stagedTree ? [commitOf(stagedTree, base, "Staged versions")] : [];
  const commit = commitOf(tree, [...new Set([...base, ...stagedCommit, ...stashes])], subject);
  const entry = `${changes.length} changed in ${builtin("path").basename(top)}`;
  run(["update-ref", "--create-reflog", "-m", entry, SAVES_REF, commit]);
  return { commit, hasFiles, stashes, leftOut };
}

/** Saves the work in the repository at `top`. Throws, with the cause, if that fails or takes too long. */
export function takeSnapshot(top: string, options: SnapshotOptions): Snapshot {
  const fs = builtin("fs");
  const folder = fs.mkdtempSync(builtin("path").join(builtin("os").tmpdir(), "is-ai-agent-"));
  const run: Git = (args, input = "") => {
    // Only `git status` and `git stash` look at the real index.
    const index = /^(status|stash)$/.test(args[0] ?? "")
      ? {}
      : { GIT_INDEX_FILE: `${folder}/index` };
    const timeoutMs = options.deadline - Date.now();
    return git([...SETTINGS, ...args], {
      cwd: top,
      input,
      env: { ...VARIABLES, ...index },
      timeoutMs,
    });
  };
  try {
    return commitWork(run, top, options);
  } catch (error) {
    const cause =
      { ETIMEDOUT: "git took too long", ENOENT: "git is not on PATH" }[errorCode(error) ?? ""];
    throw cause ? new Error(cause) : error;
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
