"use client";

import dynamic from "next/dynamic";
import { Loading } from "../ui/notice";

export const LazyLogView = dynamic(() => import("./log-view").then((module) => module.LogView), {
  loading: () => <Loading />,
});
