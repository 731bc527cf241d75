// Changes a person's own file, and keeps its permissions, owner and links.

import { builtin } from "../system/runtime/builtins.ts";
import { attempt } from "../util/errors.ts";
import { type Change, readText } from "./settings.ts";

/** Makes one change, in this project if there is one. `isProgram` says that a new file must be executable. */
export function applyChange(
  { file, before, after }: Change,
  project: string | undefined,
  isProgram: boolean,
): void {
  const [fs, { dirname, resolve }] = [builtin("fs"), builtin("path")];
  const link = attempt(() => fs.readlinkSync(file));
  const target = attempt(() => fs.realpathSync(file)) ?? resolve(dirname(file), link ?? file);
  const old = fs.statSync(target, { throwIfNoEntry: false });
  if (old && !(old.mode & 0o200)) throw new Error("it is read-only");
  if (readText(target) !== before) {
    throw new Error("another program has just changed it. Try again");
  }
  const isShared = !!link || (old?.nlink ?? 1) > 1;
  if (after === undefined && !isShared) {
    fs.unlinkSync(file);
    // An empty folder would be taken for a sign that the project uses this host.
    for (let folder = dirname(file); project && folder !== project; folder = dirname(folder)) {
      if (!attempt(() => (fs.rmdirSync(folder), true))) break;
    }
    return;
  }
  const text = after ?? (file.endsWith(".json") ? "{}\n" : "");
  // A rename would part the file from its other names.
  if (old && old.nlink > 1) return fs.writeFileSync(target, text);
  const temporary = `${target}.${Math.random().toString(36).slice(2)}.tmp`;
  fs.mkdirSync(dirname(target), { recursive: true });
  try {
    fs.writeFileSync(temporary, text, {
      flag: "wx",
      mode: old?.mode ?? (isProgram ? 0o777 : 0o666),
    });
    if (old) {
      attempt(() => fs.chownSync(temporary, old.uid, old.gid));
      fs.chmodSync(temporary, old.mode);
    }
    fs.renameSync(temporary, target);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}
