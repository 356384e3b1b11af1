import * as v from "valibot";
import { LOSS_NAMES } from "../loss/losses.js";
import { DEFAULT_SETTINGS, type Settings } from "../protocol.js";

const Share = { schema: v.pipe(v.number(), v.minValue(0), v.maxValue(1)), expected: "a number from 0 to 1" };
const Switch = { schema: v.boolean(), expected: "true or false" };
const RULES: Record<keyof Settings, { schema: v.GenericSchema; expected: string }> = {
  loss: {
    schema: v.picklist(LOSS_NAMES),
    expected: `one of ${LOSS_NAMES.join(", ")}`,
  },
  lambda: Share,
  recallWeight: Share,
  threshold: Share,
  auditThreshold: Share,
  goal: Share,
  model: { schema: v.pipe(v.string(), v.minLength(1)), expected: "en-upos, en-xpos, en, fr or a path" },
  hints: Switch,
  uncertainOnly: Switch,
  learn: Switch,
  blind: Switch,
};

/** Takes whatever a client sent. A bad value gives way to its default, and is named in `faults`. */
export function readSettings(given: unknown): { settings: Settings; faults: string[] } {
  const settings = { ...DEFAULT_SETTINGS };
  const faults: string[] = [];
  for (const name of Object.keys(RULES) as (keyof Settings)[]) {
    const value = (given as Record<string, unknown> | null | undefined)?.[name];
    if (value === undefined || value === null) continue;
    const { schema, expected } = RULES[name];
    if (v.is(schema, value)) Object.assign(settings, { [name]: value });
    else
      faults.push(
        `tagsure.${name} must be ${expected}, not ${JSON.stringify(value)}; using ${settings[name]}.`,
      );
  }
  return { settings, faults };
}
