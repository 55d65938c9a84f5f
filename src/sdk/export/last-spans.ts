// The child process of `sendBeforeExit`.
import { buffer } from "node:stream/consumers";
import { deserialize } from "node:v8";
import type { tracing } from "@opentelemetry/sdk-node";
import { SpanQueue } from "./queue.js";
import { type Destination, otlpExporter, type PortableSpan } from "./send.js";

const { destination, spans }: { destination: Destination; spans: PortableSpan[] } = deserialize(
  await buffer(process.stdin),
);
const queue = new SpanQueue(otlpExporter(destination), 0, destination.timeoutMillis);
// The exporter groups spans by the identity of their resource.
const resource = spans[0]?.resource;
for (const { fields, context } of spans) {
  queue.onEnd({ ...fields, resource, links: [], spanContext: () => context } as unknown as tracing.ReadableSpan);
}
await queue.shutdown();
