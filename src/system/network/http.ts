// One GET request to a local server. It does not use fetch, which obeys proxy settings and refuses
// the self-signed certificates of dev servers.

import { builtin } from "../runtime/builtins.ts";

const MOST_BODY_LENGTH = 256_000;
/** A page may be a stream that never ends. */
const BODY_MS = 1000;

/** An answer, with the start of its body. */
export interface HttpAnswer {
  status: number;
  location: string | undefined;
  body: string;
}

/** Requests a URL, and follows no redirect. Rejects with the code ETIMEDOUT if no answer comes in time. */
export function httpGet(url: URL, timeoutMs: number): Promise<HttpAnswer> {
  return new Promise((resolve, reject) => {
    const options = {
      agent: false,
      autoSelectFamily: true,
      rejectUnauthorized: false,
      headers: { accept: "text/html,*/*" },
    };
    let timer = setTimeout(
      () => fail(Object.assign(new Error("timed out"), { code: "ETIMEDOUT" })),
      Math.min(timeoutMs, 2 ** 31 - 1),
    );
    const request = builtin(url.protocol === "https:" ? "https" : "http").get(
      url,
      options,
      (response) => {
        let body = "";
        function finish(): void {
          clearTimeout(timer);
          resolve({ status: response.statusCode ?? 0, location: response.headers.location, body });
          request.destroy();
        }
        clearTimeout(timer);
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
    function fail(error: Error): void {
      clearTimeout(timer);
      reject(error);
      request.destroy();
    }
  });
}
