// Follows what commands do to variables. Whatever we cannot follow makes a variable unknown.

import type { Assignment, SyntaxNode } from "unbash";
import { builtin } from "../../system/runtime/builtins.ts";
import { variableReader } from "../../system/runtime/globals.ts";
import type { State, Variable } from "./states.ts";
import { type Field, joined, plainField } from "./field.ts";
import { fieldsOf, type Scope, valueOf } from "./words.ts";

/** Each assignment copies the variables, so past this many a new one stays unknown. */
const MOST_VARIABLES = 200;

/** The commands whose arguments may be assignments. */
export const DECLARES = /^(export|declare|typeset|local|readonly)$/;
const READS_NAMES = /^(read|mapfile|readarray|getopts|unset|let|wait)$/;

/** The variables that we take to be the same for the agent's shell as for this process. */
const INHERITED = ["HOME", "TMPDIR", "CLAUDE_JOB_DIR", "USERPROFILE", "TEMP", "TMP"];

/**
 * The values of the variables that every line inherits. Git Bash also has Windows' names for the home and
 * the temporary folder.
 */
export function inheritedVariables(isOnWindows: boolean): State["variables"] {
  const read = variableReader();
  const { homedir, tmpdir } = builtin("os");
  const values = {
    HOME: homedir(),
    TMPDIR: read("TMPDIR"),
    CLAUDE_JOB_DIR: read("CLAUDE_JOB_DIR"),
    ...isOnWindows && { USERPROFILE: homedir(), TEMP: tmpdir(), TMP: tmpdir() },
  };
  return new Map(
    Object.entries(values).flatMap(([name, value]) =>
      value ? [[name, { words: [plainField(value)], isExported: true }] as const] : []
    ),
  );
}

/** The state with this value or, with none, with the variable unknown. */
export function withVariable(state: State, name: string, value?: Variable): State {
  if (!value && !state.variables.has(name)) return state;
  const variables = new Map(state.variables);
  variables.delete(name);
  if (value && variables.size < MOST_VARIABLES) variables.set(name, value);
  return { ...state, variables };
}

/** The state in which these variables are unknown. */
export function without(state: State, names: Iterable<string>): State {
  return [...names].reduce((rest, name) => withVariable(rest, name), state);
}

/** The state after something that may have set any variable. We assume that it left the inherited ones alone. */
export function withAllUnknown(state: State): State {
  return without(
    state,
    [...state.variables.keys()].filter((name) => !INHERITED.includes(name)),
  );
}

/** The state in which a new shell starts. */
export function childOf(state: State): State {
  return {
    cwd: state.cwd,
    isVague: state.isVague,
    variables: new Map([...state.variables].filter(([, it]) => it.isExported)),
  };
}

/** The state after an assignment. */
export function assigned(
  { name, value, append, index }: Assignment,
  scope: Scope,
  exports = false,
): State {
  const { state } = scope;
  const old = state.variables.get(name);
  if (index || (append && (!old || value.type !== "Word" || old.words.length !== 1))) {
    return withVariable(state, name);
  }
  const words = value.type === "Word"
    ? [joined([...append ? old?.words ?? [] : [], valueOf(value, scope)], "")]
    : value.elements.flatMap((word) => fieldsOf(word, scope));
  return withVariable(state, name, { words, isExported: exports || old?.isExported });
}

/** The state after one of `DECLARES`. `assignments` are among its arguments, and `words` are the others. */
export function declared(
  program: string,
  words: Field[],
  assignments: Assignment[],
  scope: Scope,
): State {
  const options = words.filter(({ text }) => /^[-+]/.test(text)).map(({ text }) => text).join("");
  const names = words.filter(({ text }) => !/^[-+]/.test(text));
  const exports = program === "export" || options.includes("x");
  // Other options make a variable stand for another, or change what is assigned to it.
  if (/[^-rxag]/.test(options) || names.some(({ text }) => !/^\w+$/.test(text))) {
    return withAllUnknown(scope.state);
  }
  // All of its arguments are expanded before any is assigned.
  const values = assignments.map((each) =>
    [each.name, assigned(each, scope, exports).variables.get(each.name)] as const
  );
  const kept = names.map(({ text }) => {
    const old = scope.state.variables.get(text);
    return [text, old && exports ? { ...old, isExported: true } : undefined] as const;
  });
  return [...kept, ...values].reduce(
    (state, [name, value]) => withVariable(state, name, value),
    scope.state,
  );
}

/** The state after any other command, of which a few set variables to what we cannot know. */
export function afterCommand(program: string, args: Field[], state: State): State {
  const texts = args.map(({ text }) => text);
  if (program === "source" || program === ".") return withAllUnknown(state);
  if (
    program === "shift" ||
    (program === "set" && !/^([-+]\w*o \w+ |[-+]\w+ )*$/.test(`${texts.join(" ")} `))
  ) {
    return withVariable(state, "@");
  }
  if (!READS_NAMES.test(program) && !(program === "printf" && texts[0]?.startsWith("-v"))) {
    return state;
  }
  const names = texts.flatMap((text) => text.replace(/^-[va]/, "").match(/\w+/g) ?? []);
  return without(state, [...names, "REPLY", "MAPFILE", "OPTARG"]);
}

/** The variable that an expression assigns, as `$((i++))` and `${a:=b}` do. */
export function assignedBy(node: SyntaxNode): string | undefined {
  if (node.type === "ParameterExpansion") {
    return node.operation?.type === "Default" && node.operation.operator.includes("=")
      ? node.parameter
      : undefined;
  }
  const target = node.type === "ArithmeticBinary" && /^([-+*/%&|^]|<<|>>)?=$/.test(node.operator)
    ? node.left
    : node.type === "ArithmeticUnary" && node.operator.length === 2 && node.operand;
  return target && target.type === "ArithmeticWord" ? target.value : undefined;
}
