/** The start of each status in English, French, German, Spanish, Portuguese, Italian, Dutch, Nordic languages, Polish, Russian, Japanese, Chinese and Korean. */
const STATUSES = {
  superseded: `super[sc]eded|replaced|obsoleted by|remplace(?:e|s)? par|remplacee?$|ersetzt (?:durch|von)|ersetzt$|abgelost|uberholt
    |reemplazad|sustituid|substituid|superad|sostituit|vervangen|ersatt|erstattet|zastapion|заменен|置き?換え(?:済|られ)|已?被.*(?:取代|替代)|已取代|已替代|대체`,
  deprecated: `deprecated|withdrawn|revert|revers|obsolet|abandon|retired|cancel|archiv|outdated|no longer|deprecie|caduc|annul|retire|veraltet
    |zuruckgezogen|deprecad|depreciad|descontinuad|deprecat|verouderd|vervallen|foraldrad|utgatt|przestarzal|устарел|отменен|廃止|非推奨|撤回|已?(?:废弃|弃用|廢棄|棄用)|폐기`,
  rejected: `rejected|declined|not accepted|not adopted|rejete|refuse|abgelehnt|verworfen|rechazad|rejeitad|recusad|rifiutat|respint|afgewezen|verworpen
    |avvis|avsla|afvist|odrzucon|отклонен|却下|否決|不採用|已?(?:拒绝|拒絕|否决)|거부|거절|반려`,
  proposed: `propos|propuest|brouillon|en cours|en attente|en discussion|a valider|vorgeschlagen|vorschlag|entwurf|offen|borrador|pendiente|pendente|rascunho
    |bozza|voorgesteld|voorstel|foresla|utkast|zaproponowan|propozycja|предложен|черновик|提案|検討|保留|下書き|已?提议|草案|草稿|待定|제안|초안`,
  accepted: `accept|approved|adopted|implemented|decided|agreed|active|final|done|completed?|amended|ratified|in use|in force|valide|adopte|approuve|en vigueur|amende
    |akzeptiert|angenommen|beschlossen|genehmigt|entschieden|aceptad|aprobad|aceit|aprovad|accettat|approvat|geaccepteerd|aanvaard|goedgekeurd|godkand|godkjent|godkendt
    |akseptert|vedtatt|zaakceptowan|przyjet|принят|утвержден|承認|採用|採択|受理|決定|已?(?:接受|采纳|採納|批准|通过)|승인|채택|수락`,
};
/** English statuses of a decision that nobody has taken yet. They keep their own words. */
const UNDECIDED =
  /^(?:propos|draft|pending|open|discuss|review|refine|rfc|wip|tbd|postpone|defer|(?:on|in|under) (?!use|force))/;
const PARTLY = /^part(?:ial)?ly \w+/;
const TWO_WORDS = /^(?:on|in|under) \p{L}+|^\p{L}+/u;

export const STATUS_LABEL =
  /^(?:(?:adr|decision|current) )?(?:status|state|statut|etat|estado|estatus|stato|situacao|zustand|durum|stav|tila|allapot|статус|ステータス|状態|状况|状态|狀態|상태)$/;
export const DATE_LABEL = /^(?:date|datum|dato|data|fecha|дата|日付|日期|날짜)$/;

/** Lowercases the text and removes its accents, which people often leave out. */
export const folded = (text: string): string =>
  text
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize()
    .replaceAll('ł', 'l')
    .trim();

const PATTERNS = Object.entries(STATUSES).map(
  ([status, words]) => [status, new RegExp(`^(?:${words.replace(/\n\s*/g, '')})`)] as const,
);

export const isUndecided = (status = ''): boolean => UNDECIDED.test(status);

/** What a line says the status is, in English. Undefined when its first words are no status that mixai knows. */
export function statusOf(line: string): string | undefined {
  const latest = line.split(/→|->|=>/).at(-1) ?? '';
  const words = folded(latest).replace(/^\P{L}+|\P{L}+$/gu, '');
  if (UNDECIDED.test(words) && !/^propos(?!ed|al)/.test(words)) return TWO_WORDS.exec(words)?.[0];
  return PARTLY.exec(words)?.[0] ?? PATTERNS.find(([, pattern]) => pattern.test(words))?.[0];
}
