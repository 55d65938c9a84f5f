#!/usr/bin/env node
import { isSupervised, supervise } from "./supervisor.js";

/** The commands that hold their whole input, or all their reports, in memory. */
const HUNGRY = new Set(["analyze", "scan", "audit", "policy"]);

process.stderr.on("error", () => {});
if (HUNGRY.has(process.argv[2] ?? "") && !isSupervised) await supervise();
else await import("./program.js");
