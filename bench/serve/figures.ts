export async function timed(task: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await task();
  return (performance.now() - start) / 1000;
}

export function report(what: string, figures: string, value: number, target: number, unit = "x"): void {
  console.log(
    `${what}: ${figures}: ${value.toFixed(2)}${unit} (at most ${target}${unit})${value > target ? " MISSED" : ""}`,
  );
  if (value > target) process.exitCode = 1;
}
