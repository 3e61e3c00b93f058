import { isDenied, unlessRedirected } from "./http";
import type { CredentialHeaders } from "./sign-in";

/** Several calls may be refused together when a session ends. More in a row mean that sessions are not accepted. */
const MAX_REFUSALS = 8;

/**
 * Airflow 2 hashes the password at each call with basic auth, which costs more than most calls do, and stores a new
 * session for it. The cookie of the first spares both.
 */
export class SessionCookie {
  private cookie?: string;
  private refusals = 0;

  /** `needsPassword` for a call that changes something, or that is to prove the password. */
  async send(
    basic: CredentialHeaders,
    needsPassword: boolean,
    call: (headers: CredentialHeaders) => Promise<Response>,
  ) {
    const { cookie } = this;
    const triesCookie = cookie !== undefined && !needsPassword && this.refusals < MAX_REFUSALS;
    if (triesCookie) {
      const response = await call({ cookie }).catch(unlessRedirected);
      if (response && !isDenied(response)) {
        this.refusals = 0;
        return response;
      }
      await response?.body?.cancel();
    }
    const response = await call({ ...basic, ...(cookie && { cookie }) });
    if (isDenied(response)) return response;
    if (triesCookie) this.refusals++;
    this.cookie =
      response.headers
        .getSetCookie()
        .find((line) => line.startsWith("session="))
        ?.split(";")[0] ?? this.cookie;
    return response;
  }
}
