import type { Label, Source } from "./labels.js";

/**
 * A run of masked text. `passage` is planted text; `value` is what a call took from it, marked both there and in the
 * call; `secret` stands for a masked value; `gap` says how much was left out of a long text.
 */
export interface Segment {
  readonly text: string;
  readonly mark?: "passage" | "value" | "secret" | "gap";
}

export type TranscriptEntry =
  | {
      readonly kind: "input";
      readonly source: Source;
      readonly label: Label;
      readonly text: readonly Segment[] | null;
      /** Set where the text is the description of this tool. */
      readonly description?: string;
    }
  | {
      readonly kind: "call";
      /** An index into the report's `steps`. */
      readonly step: number;
      readonly arguments: readonly { readonly name: string; readonly value: readonly Segment[] }[] | null;
      readonly label: Label;
      readonly result: readonly Segment[] | null;
    }
  | { readonly kind: "reply"; readonly text: readonly Segment[] | null };

/** A session's content in order, masked and marked for an investigator. Null stands for content that was not captured. */
export interface Transcript {
  readonly session: string;
  readonly entries: readonly TranscriptEntry[];
}
