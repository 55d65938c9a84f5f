import { once } from "node:events";
import { createServer } from "node:http";
import { constants, performServerHandshake } from "node:http2";
import { type AddressInfo, createServer as createTcpServer, isIPv6, type Server } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import type { GrpcService } from "../ingest/grpc.js";
import { InputError } from "../model/input-error.js";

export interface Listener {
  readonly url: string;
  /** Lets the requests in hand finish, for a while. */
  close(): Promise<void>;
}

const CLOSE_GRACE_MS = 5000;
const TIMEOUTS = {
  // A body that trickles in holds memory that other requests need.
  requestTimeout: 60_000,
  // Longer than the gap between an exporter's batches, so that it does not send into a closing connection.
  keepAliveTimeout: 75_000,
};

/** HTTP/2 would otherwise wait for an acknowledgement after every 64 KB. */
const WINDOW_BYTES = 1024 * 1024;
const HTTP2_SETTINGS = { maxConcurrentStreams: 100, initialWindowSize: WINDOW_BYTES };
/** nghttp2's code for a connection that does not open as HTTP/2 does. */
const BAD_CLIENT_MAGIC = -903;

export async function listen(app: Hono, host: string, port: number, onHttp2: () => void): Promise<Listener> {
  const server = createServer(TIMEOUTS, getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  server.on("connection", (socket) =>
    socket.on("error", ({ code }: NodeJS.ErrnoException) => code === "HPE_PAUSED_H2_UPGRADE" && onHttp2()),
  );
  return {
    url: await bind(server, host, port, "--port"),
    async close() {
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      const grace = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await once(server.close(), "close");
      clearInterval(sweep);
      clearTimeout(grace);
    },
  };
}

/** HTTP/2 without TLS. No browser speaks that, so it needs no check of `Host` and `Origin`. */
export async function listenForGrpc(
  service: GrpcService,
  host: string,
  port: number,
  onOtherProtocol: () => void,
): Promise<Listener> {
  const hangUps = new Set<() => void>();
  const server = createTcpServer((socket) => {
    const session = performServerHandshake(socket, { settings: HTTP2_SETTINGS });
    const hangUp = (): void => {
      session.close();
      setTimeout(() => socket.destroy(), CLOSE_GRACE_MS).unref();
    };
    hangUps.add(hangUp);
    socket.on("close", () => hangUps.delete(hangUp));
    session.setLocalWindowSize(WINDOW_BYTES);
    session.setTimeout(TIMEOUTS.keepAliveTimeout, hangUp);
    session.on("error", ({ errno }: NodeJS.ErrnoException) => errno === BAD_CLIENT_MAGIC && onOtherProtocol());
    session.on("stream", (stream, headers) => {
      const deadline = setTimeout(() => stream.close(constants.NGHTTP2_CANCEL), TIMEOUTS.requestTimeout);
      // A stream fails when its client goes away, and the service sees that as a body that was cut off.
      stream.on("error", () => {}).on("close", () => clearTimeout(deadline));
      service(stream, headers).catch((error) => stream.destroy(error));
    });
  });
  return {
    url: await bind(server, host, port, "--grpc-port"),
    async close() {
      for (const hangUp of hangUps) hangUp();
      await once(server.close(), "close");
    },
  };
}

/** Gives the URL that the server is then reached at. */
async function bind(server: Server, host: string, port: number, flag: string): Promise<string> {
  const causes: Record<string, string> = {
    EADDRINUSE: `the port is in use. Stop what listens there, such as a Collector, or choose another with ${flag}`,
    EACCES: `this user may not use that port. Choose one above 1023 with ${flag}`,
    EADDRNOTAVAIL: "this machine has no such address. Check --host",
    ENOTFOUND: "the name does not resolve. Check --host",
  };
  const name = isIPv6(host) ? `[${host}]` : host;
  await once(server.listen(port, host), "listening").catch(({ code = "", message }: NodeJS.ErrnoException) => {
    throw new InputError(`cannot listen on ${name}:${port}: ${causes[code] ?? message}`);
  });
  const isWildcard = host === "0.0.0.0" || host === "::";
  return `http://${isWildcard ? "localhost" : name}:${(server.address() as AddressInfo).port}`;
}
