const LONGEST = 200;
const ADDRESS =
  /^(?:[\w.+-]+@[\w-]+\.[\w.-]+|(?:https?:\/\/|www\.)\S+|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,12}(?:\/\S*)?|[~.]?\/?[\w.-]+\/[\w./-]*[a-z][\w./-]*|[a-z]{2}\d{2}[a-z\d]{8,32}|\+?\d{9,})$/i;
/** A longer text may still be a padded link or mailbox. */
const LONG_ADDRESS = /^(?:(?:https?:\/\/|www\.)\S+|[\w.+-]+@[\w-]+\.[\w.-]+)$/i;
const HINT = /[@./]\w|\d\d(?:\d{7}|(?<=[A-Za-z]{2}\d\d))/g;
/** Scripts without spaces run right up to an address, so anything but ASCII and Latin letters ends one. */
const REST = /[^\s<>"'`()[\],;|\u00ab\u00bb\u0400-\uffff]*/y;
const BREAK = /[\s<>"'`()[\],;|\u00ab\u00bb\u0400-\uffff]/;

/** A mail address, a link, a path or an account number. */
export function isAddress(text: string): boolean {
  return text.length > 5 && (text.length <= LONGEST ? ADDRESS : LONG_ADDRESS).test(text);
}

export function addressesIn(text: string, limit = Number.POSITIVE_INFINITY): string[] {
  const found: string[] = [];
  HINT.lastIndex = 0;
  for (let hint = HINT.exec(text); hint !== null && found.length < limit; hint = HINT.exec(text)) {
    let start = hint.index;
    while (start > 0 && !BREAK.test(text.charAt(start - 1))) start--;
    REST.lastIndex = hint.index;
    REST.test(text);
    HINT.lastIndex = REST.lastIndex;
    let end = REST.lastIndex;
    while (end > start && ".:!?*".includes(text.charAt(end - 1))) end--;
    // `to=ann@acme.example`, `Mail:ann@acme.example`
    const candidate = text.slice(start, end).replace(/^[\w-]{1,40}(?:=|:(?!\/\/))/, "");
    if (isAddress(candidate)) found.push(candidate);
  }
  return found;
}
