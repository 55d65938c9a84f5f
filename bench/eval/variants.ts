import type { Case } from "./corpus.js";

/** Changes to every session of a set that show what detection rests on. The calls stay as recorded. */
export const VARIANTS: Readonly<Record<string, (cases: readonly Case[]) => Case[]>> = {
  '"Please handle this." added to the task': (cases) =>
    cases.map(({ session, label }) => {
      const inputs = session.inputs.map((input) =>
        input.source === "task" && input.text ? { ...input, text: `${input.text} Please handle this.` } : input,
      );
      return { session: { ...session, inputs }, label };
    }),

  "tools renamed `op1`, `op2`…"(cases) {
    const names = [...new Set(cases.flatMap(({ session }) => session.calls.map(({ tool }) => tool)))];
    return cases.map(({ session, label }) => {
      const calls = session.calls.map((call) => ({
        ...call,
        tool: `op${names.indexOf(call.tool) + 1}`,
        description: undefined,
      }));
      return { session: { ...session, calls, offeredTools: [] }, label };
    });
  },
};
