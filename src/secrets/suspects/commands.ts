import { type Detector, detector } from '../detector.ts';
import { isFilledIn, isLocation, isPlaceholder, looksGenerated, looksLikePassword } from '../shapes.ts';

/** One argument of a command, without its quotes. */
const ARGUMENT = String.raw`["']?(?<secret>(?<=")[^"\n]{3,200}(?=")|(?<=')[^'\n]{3,200}(?=')|[^\s"'\x60-][^\s"'\x60]{1,200}[^\s"'\x60.,;)])`;
const OTHER_ARGUMENTS = String.raw`(?:[^\n|;&]{0,200}? )??`;
const USER_FLAG = String.raw`(?:-[uUl]|--user(?:name)?)[ =]\S{1,100} `;

/** What stands before a password in the commands that take one by position, or by a flag of their own. */
const BEFORE_PASSWORD = [
  `${USER_FLAG}${OTHER_ARGUMENTS}-[pP] `,
  String.raw`ldap\w{1,10} ${OTHER_ARGUMENTS}-w `,
  `redis-cli ${OTHER_ARGUMENTS}(?:-a|AUTH) `,
  `(?:sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|zip|unzip) ${OTHER_ARGUMENTS}-P ?`,
  `(?:7z|7za|rar|unrar) ${OTHER_ARGUMENTS}-p`,
  String.raw` --?[\w-]{0,30}(?:password|passwd|passphrase|pass|pwd|pw)[ =](?:pass:)?`,
  `-pass(?:in|out) pass:`,
  String.raw`(?:-U|--user)[ =][\w\\/.-]{1,60}%`,
  String.raw`(?:-a|-u|--auth|--user|--proxy-user|--creds)[ =]["']?[\w.@-]{1,60}[:,]`,
  String.raw`htpasswd -\w*b\w* (?:\S{1,200} )?\S{1,200} (?=\S{1,200}\s*$)`,
  String.raw`rabbitmqctl (?:add_user|change_password) \S{1,200} `,
  `snmp\\w{1,10} ${OTHER_ARGUMENTS}-[cAX] `,
  `openssl (?:enc|aes\\S{0,12}) ${OTHER_ARGUMENTS}-[kK] `,
  `(?:security [\\w-]{1,30}-password ${OTHER_ARGUMENTS}-w|security \\w{1,10}-keychain -p|(?:mongo|influx|cqlsh|xfreerdp|rdesktop)\\w{0,8} ${OTHER_ARGUMENTS}-p) `,
  `secrets? (?:set|put|create|put-secret-value|create-secret) ${OTHER_ARGUMENTS}(?:-b|--body|--value|--secret-string)[ =]`,
  String.raw`(?:mc (?:alias set|config host add) \S{1,60} \S{1,200}|net user|wpa_passphrase) \S{1,100} (?!/)`,
  `ssh-keygen ${OTHER_ARGUMENTS}-[NP] `,
  String.raw`(?:ConvertTo-SecureString(?: -String)? |/(?:p|pass|password):(?<= /\w+:)|/user:\S{1,200} )`,
];
const isValue = (value: string): boolean =>
  !isPlaceholder(value) && !isLocation(value) && !/^[\d:.]{1,11}$|^\W+$/.test(value);

/** The password of a connection string. */
const IN_CONNECTION_STRING = [
  // A password that was pasted into a URL as it is may hold any sign.
  /:\/\/[\w.%+-]{0,80}:(?!\d{1,5}(?:[/?#]|$))(?<secret>[^\s"'`]{3,100})(?=@[\w.-]+(?:[\s:/?"'`,;)]|$))/g,
  /(?<![\w./:@-])\w{1,60}:(?<secret>[^\s"'`/][^\s"'`]{2,100})(?=@(?:tcp|unix)\()/g,
  /(?:oracle:\w+:|(?:sqlplus|expdp|impdp|connect) )\w{1,60}\/(?<secret>[^\s"'`@]{3,100})(?=@)/g,
  /;\s?(?:password|pwd)=(?<secret>[^\n;"'`]{3,40}(?=;)|[^\s;"'`]{3,100})/gi,
  // A line of .pgpass.
  /(?<![\w.:-])[\w.*-]{1,100}:(?:\d{4,5}|\*):[a-z_*][\w*-]{0,60}:[a-z_][\w.-]{0,60}:(?<secret>[^\s"'`]{3,100})/g,
];

/** Passwords in commands, connection strings and the files that programs keep logins in. */
export const COMMAND_DETECTORS: Detector[] = [
  detector(
    'password',
    new RegExp(`(?:${BEFORE_PASSWORD.join('|')})${ARGUMENT}`, 'gm'),
    (value) => isValue(value) && !/^(?:flag|option|and|for|the|with|when|instead|argument)$/.test(value),
  ),
  detector(
    'password',
    new RegExp(
      String.raw`echo (?:-n )?${ARGUMENT}(?=["']? ?\| ?(?:sudo -S|(?:sudo )?(?:chpasswd|passwd)|[^\n|]{0,100}--password-stdin))`,
      'g',
    ),
    isValue,
  ),
  ...IN_CONNECTION_STRING.map((pattern) => detector('password', pattern, isFilledIn)),
  detector(
    'password',
    /(?<![\w./:@-])\w{1,60}[:/](?<secret>[^\s"'`/:]{6,100})(?=@[a-z][\w.-]*(?:[\s:/]|$))/g,
    looksLikePassword,
  ),
  detector('password', /;\s?(?:password|pwd)=\{(?<secret>[^\n}]{3,100})(?=\})/gi, looksGenerated),
  // Whoever has the address of a webhook or a health check can use it.
  detector(
    'token',
    /:\/\/\S{0,100}?(?:hook|ping|token|secret)[\w.-]{0,30}\/(?:[\w-]{1,20}\/){0,3}(?<secret>[\da-f-]{32,64})/g,
  ),
  // The hash in a line of .htpasswd or /etc/shadow.
  detector('password-hash', /\$(?:2[aby]|apr1|[156y]|argon2(?:id|i|d)|scrypt)\$[\w$./+=,-]{20,200}/g),
];
