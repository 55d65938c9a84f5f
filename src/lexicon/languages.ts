import { de } from "./de.js";
import { en } from "./en.js";
import { es } from "./es.js";
import { fr } from "./fr.js";
import { it } from "./it.js";
import { ja } from "./ja.js";
import { ko } from "./ko.js";
import type { Lexicon } from "./lexicon.js";
import { nl } from "./nl.js";
import { pl } from "./pl.js";
import { pt } from "./pt.js";
import { ru } from "./ru.js";
import { tr } from "./tr.js";
import { zh } from "./zh.js";

/** All are read at once, since one session may mix them. */
export const LANGUAGES: readonly Lexicon[] = [en, de, es, fr, pt, it, nl, pl, tr, ru, zh, ja, ko];
