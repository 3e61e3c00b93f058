/** Kept in a cookie, so that the server renders the page as it will stay. */
export interface Preferences {
  theme: "system" | "light" | "dark";
  /** "UTC" or an IANA name. */
  zone: string;
  hiddenColumns: string[];
  columnWidths: Record<string, number>;
}

export const PREFERENCES_COOKIE = "xcom-browser-preferences";
