"use server";

import { ask } from "@/features/api/server";
import * as edit from "@/features/edit/operations";
import * as control from "@/features/trigger/operations";

export const trigger = async (input: unknown) => ask(control.trigger, input);
export const unpause = async (input: unknown) => ask(control.unpause, input);
export const addXcom = async (input: unknown) => ask(edit.addXcom, input);
export const editXcom = async (input: unknown) => ask(edit.editXcom, input);
export const deleteXcom = async (input: unknown) => ask(edit.deleteXcom, input);
