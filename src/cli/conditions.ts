// Conditions in words, for `list`, `explain` and the docs.

import type { Condition } from "../core/types.ts";

/** What the value must be, as the end of a sentence that starts "must". */
export function requirement({ equals, contains, startsWith, notBlank }: Condition): string {
  if (equals !== undefined) return `be "${equals}"`;
  if (contains) return `contain "${contains}"`;
  if (startsWith) return `start with "${startsWith}"`;
  return notBlank ? "not be blank" : "not be empty";
}

/** A short form in the style of a shell pattern: `KILO=1`, `PS1=*x*`, `A and B`. */
export function conditionText(condition: Condition): string {
  const { variable, equals, contains, startsWith, and = [] } = condition;
  const pattern = equals ?? (contains ? `*${contains}*` : startsWith && `${startsWith}*`);
  const value = pattern === "" || pattern?.includes(" ") ? `"${pattern}"` : pattern;
  return [value === undefined ? variable : `${variable}=${value}`, ...and.map(conditionText)]
    .join(" and ");
}
