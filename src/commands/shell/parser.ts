// Loads unbash, which users of npm install themselves.

import { messageOf } from "../../util/errors.ts";

type Unbash = typeof import("unbash");

// A static import would fail before we could say what to install, and bundlers do not follow a require().
const loaded: Unbash | Error = await import("unbash").catch((cause) =>
  new Error(
    `is-ai-agent/commands needs the package unbash. Run: npm install unbash@6 (${
      messageOf(cause)
    })`,
    { cause },
  )
);

/** The parser. Throws, with the command that installs it, if it is missing. */
export function unbash(): Unbash {
  if (loaded instanceof Error) throw loaded;
  return loaded;
}
