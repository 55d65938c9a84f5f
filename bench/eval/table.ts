import type { Rates } from "./corpus.js";

export function cell(rates: Rates): string {
  return rates.map((rate) => (Number.isNaN(rate) ? "–" : rate.toFixed(1))).join(" / ");
}

export function row(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

export function table(...headings: string[]): void {
  console.log();
  row(...headings);
  row(...headings.map(() => "---"));
}
