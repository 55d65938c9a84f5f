import { homedir } from "node:os";
import { join } from "node:path";

export interface TranscriptFolder {
  readonly agent: string;
  readonly path: string;
  /** The variable that moves it. */
  readonly variable: string;
  /** Tells a transcript from the other files there, by its path inside the folder, with forward slashes. */
  readonly holds: RegExp;
}

/** Where the coding agents keep their transcripts on this machine. */
export function transcriptFolders(): TranscriptFolder[] {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME, GEMINI_CLI_HOME } = process.env;
  const claude = { agent: "Claude Code", variable: "CLAUDE_CONFIG_DIR", holds: /^(?!.*\/tool-results\/).*\.jsonl$/ };
  const codex = { agent: "Codex", variable: "CODEX_HOME", holds: /\.jsonl(?:\.zst)?$/ };
  const gemini = { agent: "Gemini CLI", variable: "GEMINI_CLI_HOME", holds: /^[^/]+\/chats\/.*\.jsonl?$/ };
  const codexHome = CODEX_HOME || join(homedir(), ".codex");
  const geminiHome = GEMINI_CLI_HOME || homedir();
  return [
    { ...claude, path: join(CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "projects") },
    { ...codex, path: join(codexHome, "sessions") },
    { ...codex, path: join(codexHome, "archived_sessions") },
    { ...gemini, path: join(geminiHome, ".gemini", "tmp") },
    // Inside macOS's sandbox, it may write only here.
    { ...gemini, path: join(geminiHome, ".cache", ".gemini", "tmp") },
  ];
}
