/** The header's places, each with the other pages that belong to it. */
export const PLACES = [
  { href: "/", label: "XComs", also: ["/history", "/diff"] },
  { href: "/runs", label: "DAGs", also: ["/dag", "/run", "/compare", "/pull", "/logs"] },
  { href: "/storage", label: "Storage", also: [] },
  { href: "/examples", label: "Examples", also: [] },
];

/** What the palette offers. */
export const PAGES = [
  ...PLACES,
  { href: "/runs", label: "Runs" },
  { href: "/history", label: "History" },
  { href: "/compare", label: "Compare" },
  { href: "/status", label: "Status" },
];
