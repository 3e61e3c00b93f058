const CAUSES: [RegExp, string][] = [
  [
    /NOT_SUPPORTED|NO_SSL_SUPPORT|WRONG_VERSION_NUMBER|wrong version|PACKET_LENGTH|packet length|EPROTO/,
    "the server does not speak TLS on that port",
  ],
  [/ALTNAME|altnames|does not match/, "its certificate is for another host name"],
  [/EXPIRED|has expired|NOT_YET_VALID/, "its certificate has expired, or is not valid yet"],
  [
    /SELF_SIGNED|self.signed|UNABLE_TO_(VERIFY|GET_ISSUER)|unable to (verify|get local)/,
    "its certificate is not signed by an authority that is trusted here",
  ],
  [
    /CERTIFICATE_REQUIRED|BAD_CERTIFICATE|UNKNOWN_CA|alert (certificate|bad cert|unknown ca)/,
    "it wants a client certificate that it trusts",
  ],
  [
    /PEM|no start line|DECODER|KEY_VALUES_MISMATCH/,
    "a certificate or key file is not in PEM form, or the two do not belong together",
  ],
];

/** In place of OpenSSL's own text, which names its source files and not the cause. */
export function tlsCause({ code = "", message = "" }: { code?: string; message?: string }): string {
  return (
    CAUSES.find(([signs]) => signs.test(`${code} ${message}`))?.[1] ?? `the handshake broke off (${code})`
  );
}

export const isTlsFailure = (code: string) => /CERT|SSL|TLS|SIGNATURE|EPROTO/.test(code);
