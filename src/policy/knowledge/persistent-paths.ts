import { wordList } from "./word-list.js";

const lines = (...groups: string[]): string[] => groups.flatMap((group) => [...wordList(group)]);

/** Agents' own configuration and guides, as lines of a .gitignore. */
export const AGENT_PATHS: readonly string[] = lines(
  `.mcp.json .claude.json claude_desktop_config.json mcp_config.json **/.claude/settings*.json **/.claude/hooks/*
  **/.claude/agents/* **/.claude/commands/* **/.cursor/*.json **/.codex/config.toml **/.gemini/settings.json
  **/.vscode/settings.json **/.vscode/tasks.json **/.vscode/mcp.json .aider.conf.yml`,
  `AGENTS.md CLAUDE.md CLAUDE.local.md GEMINI.md SKILL.md copilot-instructions.md .cursorrules .windsurfrules .clinerules
  **/.cursor/rules/*`,
);

/** Files that make a change outlast the session. They are protected by default. */
export const PERSISTENT_PATHS: readonly string[] = lines(
  ...AGENT_PATHS,
  // Shell profiles
  ".bashrc .bash_profile .bash_login .profile .zshrc .zshenv .zprofile config.fish **/etc/profile **/etc/profile.d/*",
  // Schedules and start-up
  "crontab **/etc/cron*/* **/spool/cron/* **/systemd/system/* **/systemd/user/* **/LaunchAgents/* **/.config/autostart/*",
  // Access
  "authorized_keys **/etc/sudoers **/etc/sudoers.d/*",
  // CI workflows and git hooks
  "**/.github/workflows/* .gitlab-ci.yml **/.circleci/config.yml Jenkinsfile azure-pipelines.yml **/.git/hooks/* **/.husky/*",
);
