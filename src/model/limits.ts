/** A request, message or line, after decompression. */
export const MAX_MESSAGE_BYTES: number = 64 * 1024 * 1024;
export const MAX_DEPTH = 100;
export const MAX_SESSION_SPANS = 200_000;
/** What the server loads of one session for its analysis. */
export const MAX_SESSION_BYTES: number = 256 * 1024 * 1024;
/** Input above this size may fill a heap, so the server works on it in a process of its own. */
export const MAX_LIGHT_BYTES: number = 2 * 1024 * 1024;
