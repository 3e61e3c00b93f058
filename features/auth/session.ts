/** A session lives wholly in encrypted cookies, so any instance with the same secret can serve it. */

import { createHash, hkdfSync, randomUUID } from "node:crypto";
import { parseCookie, stringifySetCookie } from "cookie";
import { EncryptJWT, jwtDecrypt } from "jose";
import { LRUCache } from "lru-cache";
import { AppError } from "@/lib/errors";
import type { Session } from "@/lib/viewer";

export interface OpenSession extends Session {
  hasEnded(): boolean;
  /** From now on this instance refuses every copy of its cookies. */
  end(): void;
}

const LIFETIME_S = 12 * 3600;
/** A browser keeps 4 KB in a cookie, and a token from single sign-on can be longer. */
const PARTS = [0, 1, 2];
const PART_LENGTH = 3800;

export class SessionCookies {
  private readonly key: Uint8Array;
  private readonly site: string;
  /** Kept for as long as a copy of their cookies would open. */
  private readonly ended = new LRUCache<string, true>({ ttl: LIFETIME_S * 1000, ttlAutopurge: true });

  /** The key depends on Airflow's address, so that credentials for one Airflow are never sent to another. */
  constructor(secret: string, airflowUrl: string) {
    this.site = createHash("sha256").update(airflowUrl).digest("hex").slice(0, 8);
    this.key = new Uint8Array(hkdfSync("sha256", secret, airflowUrl, "xcom-browser session", 32));
  }

  async read(header: string | undefined, secure: boolean): Promise<OpenSession | undefined> {
    const cookies = parseCookie(header ?? "");
    const sealed = PARTS.map((part) => cookies[this.nameOf(part, secure)] ?? "").join("");
    const opened = await jwtDecrypt<{ session: Session }>(sealed, this.key).catch(() => undefined);
    if (!opened) return undefined;
    // Not the cookie's text, which can be changed a little and still open.
    const id = createHash("sha256").update(JSON.stringify(opened.payload)).digest("base64");
    if (this.ended.has(id)) return undefined;
    return {
      ...opened.payload.session,
      hasEnded: () => this.ended.has(id),
      end: () => void this.ended.set(id, true),
    };
  }

  /** The `Set-Cookie` headers that start the session, or without one end it. */
  async write(session: Session | undefined, secure: boolean): Promise<string[]> {
    const sealed = session ? await this.seal(session) : "";
    if (sealed.length > PARTS.length * PART_LENGTH)
      throw new AppError("token_too_long", "This token is over 8 KB, too long to keep in cookies.");
    return PARTS.map((part) => {
      const value = sealed.slice(part * PART_LENGTH, (part + 1) * PART_LENGTH);
      const maxAge = value ? LIFETIME_S : 0;
      const name = this.nameOf(part, secure);
      return stringifySetCookie({ name, value, maxAge, secure, httpOnly: true, sameSite: "lax", path: "/" });
    });
  }

  /** The prefix keeps a neighbouring subdomain from planting a session. Ports share cookies, so Airflow is named too. */
  private nameOf(part: number, secure: boolean): string {
    return `${secure ? "__Host-" : ""}xcom-session-${this.site}-${part}`;
  }

  private seal(session: Session): Promise<string> {
    return new EncryptJWT({ session })
      .setProtectedHeader({ alg: "dir", enc: "A256GCM" })
      .setJti(randomUUID())
      .setExpirationTime(`${LIFETIME_S}s`)
      .encrypt(this.key);
  }
}
