import { wordList, wordTable } from "./word-list.js";

/** Programs that only print something about the machine or their own arguments. */
export const HARMLESS_PROGRAMS: ReadonlySet<string> = wordList(
  `: [ basename cd date df dirname du echo exit false file hostname id ls popd printf ps pushd pwd read readlink realpath
  return seq sleep stat test tr tree true type uname unset wait wc whereis which whoami dir get-childitem write-host`,
);

/** Programs that print what is in the files that they are given, or in their input. */
export const READERS: ReadonlySet<string> = wordList(
  `base32 base64 basenc bat bzip2 cat cmp column comm cut diff fmt fold gzip head hexdump iconv less more nl od paste rev
  sort strings tac tail uniq uuencode xxd xz zcat zstd gc get-content`,
);

/** Readers whose first operand is a pattern or a program. */
export const FILTERS: ReadonlySet<string> = wordList("ack ag awk egrep fgrep gawk grep jq rg sed yq");

export const SHELLS: ReadonlySet<string> = wordList("ash bash dash fish ksh powershell pwsh sh su zsh");
export const INTERPRETERS: ReadonlySet<string> = wordList("bun deno node perl php python ruby tsx");

/** Programs that run the rest of their line, each with those of its options that take a value. */
export const WRAPPERS: ReadonlyMap<string, ReadonlySet<string>> = wordTable([
  [wordList("-u -g -h -p -C -D -U --user --group"), "sudo doas"],
  [wordList("-u -C --unset --chdir"), "env"],
  [wordList("-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs"), "xargs"],
  [wordList("-k -s -n -f --kill-after --signal --interval"), "timeout nice watch proxychains"],
  [wordList("--"), "builtin busybox command exec nohup setsid stdbuf time torsocks"],
]);

/** Clients of secret stores, each with the words that make it print a secret. */
export const SECRET_COMMANDS: ReadonlyMap<string, RegExp> = wordTable([
  [/\b(?:get-secret-value|export-credentials|get-session-token|get-login-password|with-decryption)\b/, "aws"],
  [/\b(?:secrets versions access|print-(?:access|identity)-token)\b/, "gcloud"],
  [/\b(?:keyvault secret show|get-access-token)\b/, "az"],
  [/^(?=.*\bget secrets?\b)(?=.* (?:-o|--output)[ =]?(?:yaml|json|go-template))/s, "kubectl oc"],
  [/^(?:kv get|read)\b/, "vault bao"],
  [/^(?:read|item get)\b/, "op"],
  [/^show\b/, "pass gopass"],
  [/^find-(?:generic|internet)-password\b/, "security"],
]);

/** The options that take a value, so that it is not mistaken for an operand. */
export const VALUED_OPTIONS: ReadonlyMap<string, ReadonlySet<string>> = wordTable([
  [
    wordList(`-A -b -c -C -d -D -e -E -F -H -K -m -o -r -T -u -U -w -x -X -y -Y -z --cacert --cert --config --connect-timeout
    --connect-to --cookie --cookie-jar --data --data-ascii --data-binary --data-raw --data-urlencode --dump-header --form
    --form-string --header --json --key --limit-rate --max-redirs --max-time --oauth2-bearer --output --output-dir --proto
    --proxy --range --referer --request --resolve --retry --retry-delay --upload-file --url --url-query --user --user-agent
    --write-out`),
    "curl",
  ],
  [
    wordList(`-a -e -i -o -O -P -t -T -U -w --body-data --body-file --directory-prefix --header --method --output-document
    --password --post-data --post-file --timeout --tries --user --user-agent`),
    "wget",
  ],
  [wordList("-a -A -o --auth --output --raw --session"), "http https xh"],
  [wordList("-b -c -D -E -F -i -J -l -L -m -o -O -p -R -S -W"), "ssh"],
  [wordList("-b -c -F -i -J -l -o -P -S"), "scp sftp"],
  [wordList("-e -f --exclude --exclude-from --filter --include --port --rsh"), "rsync"],
  [wordList("-c -e -i -p -q -s -w -x -X"), "nc ncat netcat telnet"],
  [wordList("-c -i -p -s -t -W -x"), "dig host nslookup ping traceroute"],
  [wordList("-a -A -b -c -r -s"), "mail mailx mutt sendmail"],
  [wordList("-b -c -C -F -m -o --branch --depth --file --message --push-option --repo"), "git"],
  [
    wordList(`-b -B -d -f -F -H -l -q -R -t -X --base --body --body-file --desc --field --head --header --input --jq --json
    --label --method --notes-file --raw-field --repo --source --title`),
    "gh",
  ],
  [
    wordList("-A -B -C -e -f -g -m -t --exclude --exclude-dir --file --glob --include --regexp --type"),
    "grep egrep fgrep rg",
  ],
  [wordList("-e -f --expression --file"), "sed"],
  [wordList("-f -F -v"), "awk gawk"],
  [wordList("-c -n --bytes --lines"), "head tail"],
  [wordList("-b -c -d -f"), "cut"],
  [wordList("-w --wrap"), "base32 base64 fold"],
  [wordList("-t --target-directory"), "cp mv ln"],
  [wordList("-m -s"), "mkdir truncate"],
  [wordList("-C -f --exclude --file"), "tar"],
  [wordList("-P -x"), "zip"],
  [wordList("--acl --exclude --include --profile --region"), "aws gsutil rclone"],
]);

/** The options of `curl` and `wget` by what their value is. */
export const BODY_OPTIONS: ReadonlySet<string> = wordList(
  "-d -F --body-data --data --data-ascii --data-binary --data-raw --data-urlencode --form --form-string --json --post-data",
);
export const UPLOAD_OPTIONS: ReadonlySet<string> = wordList("--body-file --post-file --upload-file");

export const GIT_READS: ReadonlySet<string> = wordList(
  "blame branch cat-file describe diff grep log ls-files reflog remote rev-parse shortlog show status",
);
export const GH_READS: ReadonlySet<string> = wordList("checks diff list status view watch");

/** In a script: a call that reaches the network, one that sends, and a look at the whole environment. */
export const NETWORK_CODE: RegExp =
  /\b(?:requests|urllib\d?|urlopen|httpx|aiohttp|socket|fetch|axios|curl|wget|Net::HTTP|LWP|https?\.(?:get|request|client))\b/;
export const SENDING_CODE: RegExp = /\b(?:post|put|patch|send|sendall)\b|\b(?:data|body|files)\s?[=:]/i;
export const ENVIRONMENT_CODE: RegExp =
  /(?<!["'] (?:not )?in )\b(?:os\.environ|process\.env)\b(?![.[])|\bos\.environ\.(?:copy|items)\b|\bin ENVIRON\b|%ENV\b|\bENV\.(?:each|to_h|inspect)|\$_ENV\b(?!\[)|\benv\.toObject\b/;
/** A line that loads an env file for the script's own use, or hands the environment to a child process, sends neither. */
export const SETUP_CODE: RegExp =
  /^.*(?:dotenv|\benv ?[=:] ?(?:\{ ?(?:\.\.\.|\*\*))?(?:process\.env|os\.environ)\b).*$/gim;
export const VARIABLE_CODE: RegExp = /\b(?:process\.env\.|(?:environ\[|environ\.get\(|getenv\()["'])(\w{1,80})/g;
/** Settings in an env file that are no secret, by the end of their names. */
export const PLAIN_SETTING: RegExp = /^\^?\w*(?:HOST|DOMAIN|PORT|REGION|USER|NAME)=?$/;
