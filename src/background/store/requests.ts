// A command asks a run's owner for something by leaving an empty file. That takes no signal and no
// process table, and works on a full disk.

import { builtin } from "../../system/runtime/builtins.ts";
import { attempt } from "../../util/errors.ts";
import { stateFolderError } from "../errors.ts";
import { type Claim, fileBeside } from "./store.ts";

type Request = "stop" | "restart";

function requestFile({ file, record }: Claim, request: Request): string {
  return fileBeside(file, `${record.id}.${request}`);
}

/** Leaves a request. Throws if it cannot. */
export function ask(claim: Claim, request: Request): void {
  try {
    builtin("fs").writeFileSync(requestFile(claim, request), "", { mode: 0o600 });
  } catch (error) {
    throw stateFolderError(error);
  }
}

/** Whether this request is waiting. One to stop stays for good. */
export function isAsked(claim: Claim, request: Request): boolean {
  return builtin("fs").existsSync(requestFile(claim, request));
}

/** Removes the request to restart. One new start answers all who have asked before it. */
export function clearRestart(claim: Claim): void {
  attempt(() => builtin("fs").unlinkSync(requestFile(claim, "restart")));
}
