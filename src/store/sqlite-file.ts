import { existsSync } from "node:fs";
import Sqlite from "better-sqlite3";

const BUSY_TIMEOUT_MS = 30_000;

export function openToWrite(path: string): Sqlite.Database {
  const file = new Sqlite(path, { timeout: BUSY_TIMEOUT_MS });
  file.pragma("journal_mode = wal");
  file.pragma("synchronous = full");
  file.pragma("secure_delete = on");
  file.pragma("wal_autocheckpoint = 8000");
  file.pragma("journal_size_limit = 67108864");
  return file;
}

/** Changes no byte: a writer would fold a waiting log into the file, and a reader would leave an empty log behind. */
export function openToRead(path: string): Sqlite.Database {
  const file = new Sqlite(path, { readonly: existsSync(`${path}-wal`), timeout: BUSY_TIMEOUT_MS });
  file.pragma("query_only = on");
  return file;
}
