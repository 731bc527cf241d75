// Stands in for @std/assert where JSR cannot be reached. Only what means the same in both.

import strict from "node:assert/strict";

export function assert(value, message) {
  strict.ok(value, message ?? "expected a truthy value");
}

export function assertEquals(actual, expected, message) {
  try {
    strict.deepEqual(actual, expected);
  } catch (error) {
    throw message ? new Error(`${message}\n${error.message}`) : error;
  }
}

export function assertMatch(actual, pattern) {
  strict.match(actual, pattern);
}

export function assertStringIncludes(actual, expected) {
  assert(actual.includes(expected), `expected ${JSON.stringify(actual)} to include ${expected}`);
}

function checkError(error, type, messageIncludes = "") {
  assert(error instanceof type, `expected a ${type.name}, got ${error}`);
  assertStringIncludes(error.message, messageIncludes);
  return error;
}

export function assertThrows(action, type, messageIncludes) {
  try {
    action();
  } catch (error) {
    return checkError(error, type, messageIncludes);
  }
  strict.fail("expected the function to throw");
}

export function assertRejects(action, type, messageIncludes) {
  return action().then(
    () => strict.fail("expected the promise to reject"),
    (error) => checkError(error, type, messageIncludes),
  );
}
