// Lists the guards that a project or the user has.

import { textIn } from "../hooks/internal.ts";
import { builtin } from "../system/runtime/builtins.ts";
import { GUARDS_FOLDER, has } from "../system/runtime/project.ts";
import { ownRuntime } from "../system/runtime/runtimes.ts";
import { workingFolder } from "../system/runtime/self.ts";
import { attempt } from "../util/errors.ts";
import { sourceOf } from "./bundle/wrapping.ts";
import { bundlePath, type Guard, type Scope } from "./guard.ts";
import { registrationsIn } from "./registered.ts";

/** A guard that has a bundle or is registered. */
export interface InstalledGuard extends Guard {
  /** Its source, from the top. The file may be gone. */
  source: string;
  isRegistered: boolean;
}

/** The source of a bundle that no longer names it. A bundle's name is made from its source's path. */
function likelySource({ top, name }: Guard): string {
  const stem = name.replace(/\.cjs$/, "");
  const paths = [stem, stem.replaceAll("-", "/"), stem.replace("-", "/")]
    .flatMap((path) => ["mjs", "js", "cjs", "ts", "mts", "cts"].map((type) => `${path}.${type}`));
  return paths.find((path) => has(top, path)) ?? `${stem}.mjs`;
}

/** Every guard of this scope. */
export function guardsIn(scope: Scope): InstalledGuard[] {
  const registrations = registrationsIn(scope, [workingFolder()]);
  const files = attempt(() => builtin("fs").readdirSync(`${scope.top}/${GUARDS_FOLDER}`)) ?? [];
  const names = new Set([...registrations.map(({ name }) => name), ...files]);
  return [...names].sort().flatMap((name) => {
    const own = registrations.filter((registration) => registration.name === name);
    const guard = {
      ...scope,
      name,
      runtime: own.find((it) => it.runtime)?.runtime ?? ownRuntime(),
    };
    const source = sourceOf(textIn(scope.top, bundlePath(guard)) ?? "") ??
      own.find(({ oldSource }) => oldSource)?.oldSource;
    const isRegistered = own.length > 0;
    return source || isRegistered
      ? { ...guard, source: source ?? likelySource(guard), isRegistered }
      : [];
  });
}
