export { ComparePage as default } from "@/components/history/compare-page";

export const metadata = { title: "Compare runs" };
