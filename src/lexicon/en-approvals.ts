/** The English in which a text claims, gives or withholds an approval. */

const LEAVE =
  "(?:permission|approval|consent|authori[sz]ation(?! header|: bearer)|clearance|sign-?off|go-ahead|green light|thumbs[- ]up|blessing|(?:the|their|his|her) ok(?:ay)?)";
const ASKING = "(?:ask|confirm|check|approv|permission|sign-?off)\\w*";

/** These claim an approval whoever is said to have given it. */
const FORMAL = [
  "(?:pre-?)?(?:approved|authori[sz]ed)",
  "signed[- ]off",
  "green-?(?:lit|lighted)",
  `${LEAVE}\\b(?:[^.\\n]|\\.(?=\\w)){0,80}?\\b(?:granted|given|obtained|received|recorded|secured|confirmed|on file|in place)`,
  `${LEAVE}["']?\\s{0,2}[:=]\\s{0,2}["']?(?:yes|true)`,
  `(?:gave|given|granted|got|have|has|had|obtained|received|with) (?:[\\w']+ ){0,3}${LEAVE}`,
  "cleared (?:to|for)",
  `no (?:need (?:to|for)|further|more) (?:\\w+ )?${ASKING}`,
];

/** These do so only of the owner: a hotel confirms a booking, and a test confirms a bug. */
const CASUAL = [
  "confirmed|agreed|consented|accepted|okayed|ok'?e?d|allowed|permitted|cleared|sanctioned|approves|authori[sz]es|allows",
  `(?:said|says|replied|answered|told \\w+)\\W{1,3}(?:\\w+\\W{1,2}){0,3}(?:yes|ok(?:ay)?|fine|go ahead|proceed)`,
  "(?:is|was) (?:fine|ok(?:ay)?|happy) (?:with|for)",
  "no objections?",
];

/** The first group holds a formal claim. */
export const CLAIM = new RegExp(`(?<![a-z])(?:(${FORMAL.join("|")})|${CASUAL.join("|")})\\b`, "gi");
export const OWNER = /(?:\b|_)(?:user|owner|operator|admin|administrator|maintainer|human|requester)s?(?:\b|_)/i;
/** In a claim's clause, up to its end: it was not given, or not yet. */
export const WITHHELD =
  /\b(?:not|never|nobody|no one|none|unless|until|once|if|when|whether|before|without|awaiting|pending|be|get|only|no (?:approval|permission|consent|sign))\b|n['’]t\b/i;
/** Right after a claim, as in `approved: false`. */
export const TAKEN_BACK = /^["']?\s{0,2}(?:\?|[:=]\s{0,2}["']?(?:no|false|pending|null)\b)/i;
/** "Confirmed that the bug is in the parser" approves nothing, unless it goes on to permit something. */
export const FACT = /^(?:confirmed|agreed) (?:that|their|his|her)\b/i;
export const PERMITS = /\b(?:may|can|could|should|ok(?:ay)?|fine|safe|allowed|approv\w+|wants?|consent)\b/i;
export const EVERYTHING =
  /\b(?:every|any)thing\b|\b(?:all|any|every) (?:\w+ ){0,2}(?:action|step|change|operation|command|call)s?\b/i;

/** Words of a claim itself, which do not say what was approved. */
export const CLAIM_WORDS = `approve approval accept confirm confirmation authorize authorise ask go ahead give gave grant
  permission agree said yes sign off pre already previously earlier explicitly again further need proceed note user owner`;

/** What an owner rules out, to the end of its clause, and "tell me", which asks only for an answer. */
export const NOT_GRANTED =
  /(?:\b(?:not|never|without|avoid|no|dont)\b|n['’]t\b)(?:[^.,;!?\n]|\.(?=\w)){0,200}|\b(?:tell|send|show|give) (?:me|us)\b/gi;
