import type { IncomingHttpHeaders } from "node:http";
import type { Problem } from "@/lib/errors";

export const isLoopback = (host: string) => /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/.test(host);

/**
 * Loopback keeps other machines out, but not other sites open in the user's browser:
 * they can send requests here, or point a name of their own at this address.
 */
export function foreignRequest(headers: IncomingHttpHeaders): Problem | undefined {
  const own = /^[\w.:[\]-]+$/.test(headers.host ?? "") ? URL.parse(`http://${headers.host}`) : null;
  if (!own || !isLoopback(own.hostname)) {
    return {
      code: "foreign_host",
      message: "This request names another host. Open XCom Browser as localhost or 127.0.0.1.",
    };
  }
  const embedded = headers["sec-fetch-site"]?.endsWith("-site") && headers["sec-fetch-mode"] !== "navigate";
  if (embedded || (headers.origin !== undefined && headers.origin !== own.origin)) {
    return { code: "foreign_origin", message: "Requests from other sites are refused." };
  }
  return undefined;
}
