import type { Adapter } from "../adapter.ts";
import { amazonQ, isAmazonEvent } from "./amazon_q.ts";
import { sessionVariable } from "./common.ts";

// Amazon Q's successor. Only its variable and the session id in its payload tell the two apart.
export const kiro: Adapter = {
  ...amazonQ,
  name: "Kiro",
  signs: [
    sessionVariable("KIRO_SESSION_ID"),
    {
      trust: "inherited",
      variable: "KIRO_SESSION_ID",
      test: (_, payload) => isAmazonEvent(String(payload.hook_event_name), payload),
    },
    {
      trust: "inherited",
      field: "hook_event_name",
      test: (name, payload) => !!payload.session_id && isAmazonEvent(name, payload),
    },
  ],
  folders: [{ name: ".kiro" }],
};
