export const PAGES = [
  { href: "/", label: "XComs" },
  { href: "/runs", label: "Runs" },
  { href: "/history", label: "History" },
  { href: "/compare", label: "Compare" },
  { href: "/storage", label: "Storage" },
  { href: "/examples", label: "Examples" },
  { href: "/status", label: "Status" },
];
