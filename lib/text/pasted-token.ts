/** A token as people paste it: with `Bearer`, in quotes, or wrapped over lines. Undefined for other text. */
export function pastedToken(pasted: string): string | undefined {
  const token = pasted.replace(/^\s*"?bearer\s/i, "").replace(/[\s"]/g, "");
  return /^[\w.~+/=-]+$/.test(token) ? token : undefined;
}
