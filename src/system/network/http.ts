// One GET request to a local server. It does not use fetch, which obeys proxy settings and refuses
// the self-signed certificates of dev servers.

import { builtin } from "../runtime/builtins.ts";

/** A development bundle can have its source map at the end of this much. */
const MOST_BODY_LENGTH = 16_000_000;
/** A page may be a stream that never ends. */
const BODY_MS = 1000;

/** An answer, with the start of its body. */
export interface HttpAnswer {
  status: number;
  location: string | undefined;
  type: string;
  body: string;
}

/** Requests a URL as a page or as a script, and follows no redirect. Rejects with the code ETIMEDOUT at the deadline. */
export function httpGet(
  url: URL,
  as: "page" | "script",
  deadline: AbortSignal,
): Promise<HttpAnswer> {
  return new Promise((resolve, reject) => {
    const headers = as === "page"
      ? { accept: "text/html,*/*" }
      : { accept: "*/*", "sec-fetch-dest": "script" };
    const options = { agent: false, autoSelectFamily: true, rejectUnauthorized: false, headers };
    let timer: ReturnType<typeof setTimeout> | undefined;
    const request = builtin(url.protocol === "https:" ? "https" : "http").get(
      url,
      options,
      (response) => {
        const { statusCode: status = 0, headers: { location, "content-type": type = "" } } =
          response;
        let body = "";
        function finish(): void {
          resolve({ status, location, type, body });
          close();
        }
        timer = setTimeout(finish, BODY_MS);
        response.setEncoding("utf8").on("end", finish).on("error", fail).on(
          "data",
          (text: string) => {
            body += text;
            if (body.length > MOST_BODY_LENGTH) finish();
          },
        );
      },
    ).on("error", fail);
    function close(): void {
      clearTimeout(timer);
      deadline.removeEventListener("abort", giveUp);
      request.destroy();
    }
    function fail(error: Error): void {
      reject(error);
      close();
    }
    function giveUp(): void {
      fail(Object.assign(new Error("timed out"), { code: "ETIMEDOUT" }));
    }
    if (deadline.aborted) giveUp();
    else deadline.addEventListener("abort", giveUp);
  });
}
