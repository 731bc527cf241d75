// Who is calling `run`, and so what kind of run it is.

import { findCaller } from "../ancestors/detect_caller.ts";
import { sandboxName } from "../ancestors/enclosures.ts";
import { isAiAgent } from "../core/detect.ts";
import { builtin } from "../system/builtins.ts";
import { thisMachine } from "../system/machine.ts";
import { hasProcessGroups } from "../system/platform.ts";
import { identify, readProcessTable } from "../system/processes.ts";
import { variableReader } from "../system/runtime.ts";
import { type TreeProcess, walkFrom } from "../system/walk.ts";
import { attempt } from "../util/errors.ts";
import { TAG } from "./belonging.ts";
import { isLive } from "./decide.ts";
import type { RunOptions } from "./options.ts";
import { hasRunnersVariables, isRunner } from "./programs.ts";
import { optionalKeys, RECORD_VERSION, type ServerRecord } from "./record.ts";
import { keptRecords, readRun } from "./runs.ts";

const AGENT_TTL_MS = 4 * 60 * 60 * 1000;

/** A run that is about to start. */
export interface Plan {
  /** Its first record, owned by this process. */
  record: ServerRecord;
  /** Another program watches this command: a known runner, or another `run`. */
  isSupervised: boolean;
  /** That program is another `run`, whose record already covers this command. */
  isInner: boolean;
  /** The sandbox that keeps an agent's server from being detached. */
  sandbox: string | undefined;
}

/**
 * Whether this process is part of a run that is live. Turborepo removes the tag from its tasks, so
 * we also look at the parents.
 */
function isInsideRun(between: readonly TreeProcess[], isAgentSeen: boolean): boolean {
  // An agent that a server started has inherited the server's tag, but its commands are not part of
  // that server.
  const tag = isAgentSeen ? undefined : variableReader()(TAG);
  return (attempt(keptRecords) ?? []).some(({ file, record }) => {
    if (!record || record.end) return false;
    const isAbove = between.some(({ pid }) =>
      pid === record.server?.pid || (record.background && pid === record.owner.pid)
    );
    const run = (isAbove || record.id === tag) && readRun(file);
    return run && isLive(run.state) &&
      (!run.findings?.members ||
        run.findings.members.some(({ pid }) => pid === globalThis.process.pid));
  });
}

/** The package script that is running, as a server's name. */
function scriptName(): string | null {
  const script = variableReader()("npm_lifecycle_event");
  return (script !== "npx" &&
    script?.replace(/[^\w.-]+/g, "-").replace(/^[_.-]+/, "").slice(0, 56)) || null;
}

/** Decides how to run. Where the options leave it open, only an agent's own command is detached. */
export function planRun(options: RunOptions, project: string, name: string): Plan {
  const { pid } = globalThis.process;
  // On Windows a listing takes over a second, and it could change nothing for a person.
  const needsTable = hasProcessGroups() || options.background || options.withAgent || isAiAgent();
  const table = needsTable ? attempt(readProcessTable) : undefined;
  const tree = table ? walkFrom(pid, table) : { processes: [], isWhole: false };
  const { caller } = findCaller(undefined, () => tree);
  const agentAt = tree.processes.findIndex((process) => process.pid === caller?.pid);
  const between = agentAt < 0 ? tree.processes : tree.processes.slice(0, agentAt);
  const isInner = isInsideRun(between, agentAt >= 0);
  const isSupervised = isInner ||
    (table ? between.some(isRunner) : hasRunnersVariables(variableReader()));
  const wouldDetach = options.background === undefined && !!caller && !isSupervised &&
    hasProcessGroups();
  const first = tree.processes.find(({ pid }) => pid === 1);
  const sandbox = wouldDetach && first ? sandboxName(first) : undefined;
  const isDetected = wouldDetach && !sandbox;
  const background = isDetected || !!options.background;
  const ttlMs = options.ttlMs ??
    (isDetected || (background && options.withAgent) ? AGENT_TTL_MS : 0);
  const now = Date.now();
  const record: ServerRecord = {
    version: RECORD_VERSION,
    project,
    name,
    command: [...options.command],
    background,
    started_at: new Date(now).toISOString(),
    expires_at: ttlMs > 0 ? new Date(now + ttlMs).toISOString() : null,
    agent: caller?.id ?? null,
    session_id: caller?.sessionId ?? null,
    machine: thisMachine(),
    owner: identify(pid, table),
    server: null,
    ready: false,
    stopping: false,
    port: options.port ?? null,
    url: null,
    end: null,
    ...optionalKeys(),
    id: builtin("crypto").randomBytes(12).toString("hex"),
    script: scriptName(),
    wanted_port: options.port ?? null,
    port_variable: Number(variableReader(options.env)("PORT")) || null,
    agent_process: options.withAgent && caller?.pid ? identify(caller.pid, table) : null,
  };
  return { record, isSupervised, isInner, sandbox };
}
