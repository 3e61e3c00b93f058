import { randomBytes } from "node:crypto";
import { once, setMaxListeners } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { AppError } from "@/lib/errors";
import { handover } from "@/lib/operations/handover";
import { OPERATOR } from "@/lib/viewer";
import { packageRoot } from "@/lib/workers";
import type { Assembly } from "./assemble";
import type { Serve } from "./gate";
import { behindSignIn, type Handler } from "./gate";
import { otherAccount } from "./peer-account";
import { foreignRequest, refuse } from "./request-guard";
import type { Setup } from "./settings";

const DEVELOPMENT = process.env.XCOM_BROWSER_DEV === "1";
const DRAIN_MS = 2000;
/** Every filter at its stated limit fits, also outside ASCII. */
const MAX_HEADER_BYTES = 2 * 2 ** 20;

/** The built pages, with the part of Next that serves them. */
const appFolder = () => (DEVELOPMENT ? packageRoot() : join(packageRoot(), "dist", "app"));

function protect(request: IncomingMessage, response: ServerResponse): void {
  const nonce = `'nonce-${randomBytes(16).toString("base64")}'`;
  const policy = [
    "default-src 'self'",
    `script-src 'self' ${nonce}${DEVELOPMENT ? " 'unsafe-eval'" : ""}`,
    `style-src 'self' ${DEVELOPMENT ? "'unsafe-inline'" : nonce}`,
    "style-src-attr 'unsafe-inline'",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
  // Next takes the nonce for its own scripts from the request.
  request.headers["content-security-policy"] = policy;
  response.setHeader("Content-Security-Policy", policy);
  response.setHeader("X-Content-Type-Options", "nosniff");
  response.setHeader("Referrer-Policy", "same-origin");
}

/** As Next's own standalone server does. Reading next.config.ts instead would load a compiler at every start. */
function adoptBuiltConfig(): void {
  const { config } = JSON.parse(
    readFileSync(join(appFolder(), ".next", "required-server-files.json"), "utf8"),
  );
  process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(config);
}

/** Node's own answer to a request that it cannot read has no body. */
function refuseUnread({ code }: NodeJS.ErrnoException, socket: Duplex): void {
  const isLong = code === "HPE_HEADER_OVERFLOW";
  const error = isLong
    ? { code: "body_too_large", message: "The address is over 2 MB. Use fewer filter values." }
    : { code: "bad_body", message: "That is not an HTTP request." };
  if (socket.writable && code?.startsWith("HPE_"))
    socket.end(
      `HTTP/1.1 ${isLong ? "431 Too Large" : "400 Bad Request"}\r\nContent-Type: application/json\r\nConnection: close\r\n\r\n${JSON.stringify({ error })}`,
    );
  else socket.destroy();
}

function listenFailure(error: NodeJS.ErrnoException, host: string, port: number): AppError {
  const cause = error.code === "EADDRINUSE" ? "the port is taken" : (error.code ?? error.message);
  return new AppError(
    "cannot_listen",
    `Cannot listen on ${host}:${port}: ${cause}. Choose another with --port or --host.`,
  );
}

/** Takes the port at once, so that a clash shows before any slow step. Requests wait until `open` is called. */
export async function startServer({ host, port, signIn, config }: Setup) {
  const { promise: opened, resolve: open } = Promise.withResolvers<Handler>();
  const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }, async (request, response) => {
    protect(request, response);
    const error =
      foreignRequest(request.headers, signIn) ??
      (config.ownerOnly ? await otherAccount(request.socket) : undefined);
    if (error) return refuse(response, error);
    // Next compares this with the Origin of a server action, and a proxy may have rewritten Host.
    if (signIn?.publicUrl) request.headers["x-forwarded-host"] = new URL(signIn.publicUrl).host;
    return (await opened)(request, response);
  });
  server.on("clientError", refuseUnread);
  await once(server.listen(port, host), "listening").catch((error) =>
    Promise.reject(listenFailure(error, host, port)),
  );
  const bound = (server.address() as AddressInfo).port;

  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${bound}`,
    /** Resolves to the function that lets requests through. */
    async loadApp(): Promise<(assembly: Assembly) => void> {
      Object.assign(process.env, {
        NEXT_TELEMETRY_DISABLED: "1",
        NODE_ENV: DEVELOPMENT ? "development" : "production",
      });
      if (!DEVELOPMENT) adoptBuiltConfig();
      const next: typeof import("next").default = createRequire(join(appFolder(), "package.json"))("next");
      const app = next({
        dev: DEVELOPMENT,
        dir: appFolder(),
        hostname: host,
        port: bound,
        httpServer: server,
      });
      // Next announces how long its settings took to read, and has no switch for that.
      const { log } = console;
      if (!DEVELOPMENT) console.log = () => {};
      await app.prepare().finally(() => Object.assign(console, { log }));
      const handler = app.getRequestHandler();
      return (assembly) => {
        const serve: Serve = (request, response, viewer, client) => {
          const left = new AbortController();
          // Also after a whole answer, so that nothing which it left unread stays open.
          setMaxListeners(0, left.signal);
          response.once("close", () => left.abort());
          return handover.run(assembly.contextFor(viewer, left.signal, client), handler, request, response);
        };
        open(
          signIn
            ? behindSignIn(serve, signIn, assembly.database)
            : (...exchange) => serve(...exchange, OPERATOR),
        );
      };
    },
    async close(): Promise<void> {
      const cutOff = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await once(server.close(), "close");
      clearTimeout(cutOff);
    },
  };
}
