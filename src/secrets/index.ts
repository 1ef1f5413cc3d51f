export { findCertainSecrets, isCertain, prepareToSave, savedForm } from './certain.ts';
export { replaceSecrets } from './detector.ts';
export { privateSpans, withoutPrivate, withoutPrivateDeep } from './private-text.ts';
export { findSecrets, redact } from './redact.ts';
export { KnownSecrets } from './repeats.ts';
export { scrub, scrubDeep, scrubForPosting } from './scrub.ts';
export { looksLikeCredential, type MaskedValue, maskForSharing } from './sharing.ts';
