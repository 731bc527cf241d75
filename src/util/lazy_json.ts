/** Data that is parsed when it is first asked for. A runtime skims a string far faster than a literal. */
export function lazyJson<T>(text: string): () => T {
  let parsed: T | undefined;
  return () => parsed ??= JSON.parse(text);
}
