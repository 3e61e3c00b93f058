import { naturalOrder } from "../text";

export const isBefore = (version: string, release: string) => naturalOrder(version, release) < 0;
