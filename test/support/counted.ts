import { Session } from "node:inspector/promises";

const inspector = new Session();
inspector.connect();
await inspector.post("Profiler.enable");
await inspector.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });

/**
 * How many blocks of the product's code and its shell parser some work runs, which does not depend on the machine's
 * load. What a regular expression does inside is not counted: `bench/scale.ts` times that.
 */
export async function counted<Result>(work: () => Result): Promise<{ result: Result; blocks: number }> {
  await inspector.post("Profiler.takePreciseCoverage");
  const result = work();
  const coverage = await inspector.post("Profiler.takePreciseCoverage");
  const blocks = coverage.result
    .filter(({ url }) => /\/src\/|\/unbash\//.test(url))
    .flatMap(({ functions }) => functions.flatMap(({ ranges }) => ranges))
    .reduce((sum, { count }) => sum + count, 0);
  return { result, blocks };
}
