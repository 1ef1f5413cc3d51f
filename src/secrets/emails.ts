import type { Secret } from './detector.ts';

const DOMAIN = /@(?!\dx\.)[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){0,6}\.(?:[a-z]{2,24}|[A-Z]{2,24})(?![\w(-])/g;
/** This leaves out the user of a URL, git's SSH user, and a label in Kotlin. */
const MAILBOX = /(?<![\w.%+/-]|:\/\/[^\s/]*)(?!(?:git|this|super|return)$)[\w.%+-]{1,64}$/;
/** Matches endings that are not mail domains: systemd units, files, cloud accounts and versions. */
const NO_MAIL_DOMAIN =
  /\.(?:service|socket|timer|target|mount|slice|patch|diff|png|jpe?g|gif|svg|webp|[cm]?[jt]sx?|json|css|ya?ml|tgz|gz|txt|lock|conf|gserviceaccount\.com)$|^@\d+\.\d/;
const REMOTE_COMMAND = /\b(?:ssh|scp|sftp|rsync|mosh|ssh-copy-id) (?:[-\w./~:=]+ ){0,6}$/;
const REMOTE_PATH = /^:[\w/~]/;

/** Searches from each `@`, which is rare. It skips a login on a host, a package's version and a retina image. */
export function findEmails(text: string): Secret[] {
  const found: Secret[] = [];
  if (!text.includes('@')) return found;
  for (const { 0: domain, index } of text.matchAll(DOMAIN)) {
    const before = text.slice(Math.max(found.at(-1)?.end ?? 0, index - 100), index);
    const mailbox = MAILBOX.exec(before)?.[0];
    const end = index + domain.length;
    if (!mailbox || NO_MAIL_DOMAIN.test(domain)) continue;
    const isRemotePath = REMOTE_PATH.test(text.slice(end, end + 2)) && /^:\S*\//.test(text.slice(end, end + 80));
    if (isRemotePath || REMOTE_COMMAND.test(before.slice(0, -mailbox.length))) continue;
    found.push({ kind: 'email', start: index - mailbox.length, end });
  }
  return found;
}
