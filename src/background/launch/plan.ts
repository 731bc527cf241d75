// Who is calling `run`, and so what kind of run it is.

import { findCaller } from "../../ancestors/detect_caller.ts";
import { sandboxName } from "../../ancestors/enclosures.ts";
import { isAiAgent } from "../../core/detect.ts";
import { identify, isTableQuick, readProcessTable } from "../../system/processes/processes.ts";
import { type TreeProcess, walkFrom } from "../../system/processes/walk.ts";
import { variableReader } from "../../system/runtime/globals.ts";
import { detachesUnasked } from "../../system/spawning/detach.ts";
import { attempt } from "../../util/errors.ts";
import { folderNumber } from "../observe/folder.ts";
import { TAG } from "../observe/members.ts";
import { hasRunnersVariables, isRunner } from "../observe/programs.ts";
import { allRecords, readRun } from "../observe/runs.ts";
import { isLive } from "../observe/state.ts";
import type { RunOptions } from "../options.ts";
import { newRecord, type ServerRecord, type Spec } from "../store/record.ts";
import { ownNames } from "./variables.ts";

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
  /** It replaces a server that has its name. */
  force: boolean;
  /** The caller chose its name. */
  isNamed: boolean;
}

/**
 * Whether this process is part of a run that is live. Turborepo removes the tag from its tasks, so
 * we also look at the parents.
 */
function isInsideRun(between: readonly TreeProcess[], isAgentSeen: boolean): boolean {
  // An agent that a server started has inherited the server's tag, but its commands are not part of
  // that server.
  const tag = isAgentSeen ? undefined : variableReader()(TAG);
  return (attempt(allRecords) ?? []).some(({ file, record }) => {
    if (!record || record.end) return false;
    const isAbove = between.some(({ pid }) =>
      pid === record.server?.pid || (record.background && pid === record.owner?.pid)
    );
    const run = (isAbove || record.id === tag) && readRun(file);
    return run && isLive(run.state) &&
      (!run.findings?.members ||
        run.findings.members.some(({ pid }) => pid === globalThis.process.pid));
  });
}

/** The package script that is running, as a server's name. */
function scriptName({ env }: RunOptions): string | null {
  const script = env?.npm_lifecycle_event ?? variableReader()("npm_lifecycle_event");
  return (script !== "npx" &&
    script?.replace(/[^\w.-]+/g, "-").replace(/^[_.-]+/, "").slice(0, 56)) || null;
}

/** Decides how to run. Where the options leave it open, only an agent's own command is detached. */
export function planRun(options: RunOptions, project: string, name: string): Plan {
  const { pid } = globalThis.process;
  // A slow listing could change nothing for a person.
  const needsTable = isTableQuick() || options.background || options.withAgent || isAiAgent();
  const table = needsTable ? attempt(readProcessTable) : undefined;
  const tree = table ? walkFrom(pid, table) : { processes: [], isWhole: false };
  const { caller } = findCaller(undefined, () => tree);
  const agentAt = tree.processes.findIndex((process) => process.pid === caller?.pid);
  const between = agentAt < 0 ? tree.processes : tree.processes.slice(0, agentAt);
  const isInner = isInsideRun(between, agentAt >= 0);
  const isSupervised = isInner ||
    (table ? between.some(isRunner) : hasRunnersVariables(variableReader()));
  const wouldDetach = options.background === undefined && !!caller && !isSupervised &&
    detachesUnasked();
  const first = tree.processes.find(({ pid }) => pid === 1);
  const sandbox = wouldDetach && first ? sandboxName(first) : undefined;
  const isDetected = wouldDetach && !sandbox;
  const background = isDetected || !!options.background;
  const ttlMs = options.ttlMs ??
    (isDetected || (background && options.withAgent) ? AGENT_TTL_MS : 0);
  const spec: Spec = {
    project,
    name,
    command: [...options.command],
    background,
    script: scriptName(options),
    wanted_port: options.port ?? null,
    port_variable: Number(variableReader(options.env)("PORT")) || null,
    variables: background ? ownNames(options.env ?? globalThis.process.env) : null,
    folder_number: folderNumber(project),
    // JSON cannot hold Infinity.
    timeout_ms: options.timeoutMs ? Math.min(options.timeoutMs, Number.MAX_SAFE_INTEGER) : null,
    ttl_ms: ttlMs || null,
    agent: caller?.id ?? null,
    session_id: caller?.sessionId ?? null,
    agent_process: options.withAgent && caller?.pid ? identify(caller.pid, table) : null,
  };
  const record = newRecord(spec, identify(pid, table));
  return {
    record,
    isSupervised,
    isInner,
    sandbox,
    force: !!options.force,
    isNamed: !!options.name,
  };
}
