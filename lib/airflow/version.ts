import { naturalOrder } from "../text/natural-order";

export const isBefore = (version: string, release: string) => naturalOrder(version, release) < 0;
