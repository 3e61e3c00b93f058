export { ComparePage as default } from "@/components/diff/compare-page";

export const metadata = { title: "Compare runs" };
