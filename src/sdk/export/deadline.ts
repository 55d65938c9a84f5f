import { subscribe } from "node:diagnostics_channel";
import type { ClientRequest } from "node:http";

/** The first is published sooner, and only by newer versions of Node. */
const CHANNELS = ["http.client.request.created", "http.client.request.start"];

/**
 * Ends each request that exports spans after `milliseconds`. The exporters' own time-out restarts with every byte, so a
 * collector that trickles its answer would keep the process alive, and they offer no way to abort.
 */
export function endExportsAfter(milliseconds: number): void {
  for (const channel of CHANNELS) {
    subscribe(channel, (message) => {
      const { request } = message as { request: ClientRequest };
      const isExport = String(request.getHeader("user-agent")).includes("OTel-OTLP-Exporter");
      if (!isExport || /\/v1\/(?:logs|metrics)$/.test(request.path)) return;
      const timer = setTimeout(() => request.destroy(), milliseconds).unref();
      request.once("close", () => clearTimeout(timer));
    });
  }
}
