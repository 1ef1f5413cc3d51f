/** The words that announce a credential, as sources of regular expressions. They may end a name, as in `smtpPassword`. */

const IN_OTHER_LANGUAGES =
  'passwort|kennwort|contraseña|mot de passe|senha|wachtwoord|lösenord|adgangskode|passord|salasana|hasło|heslo|şifre|парол[ья]|密码|密碼|口令|パスワード|비밀번호|암호';

/** What follows one of these may be any word that a person chose. */
export const PASSWORD_WORD = `pass(?:w(?:or)?d|phrase|code)|(?<![a-z])(?:pwd?|pswd|psk|mdp)(?![a-z])|(?:_|store|key|require|db|bind|root)(?:pass|pwd?)(?![a-z])|${IN_OTHER_LANGUAGES}`;

/** A password may be near one of these. */
export const LOGIN_WORD =
  '(?<![a-z])(?:pass|creds|credentials?|(?:log|sign)(?:ged|ed|ging|ing|s)?[ -]?(?:in|on)(?:to)?|authenticates?|identified|account|admin|root|user(?:name)?|auth|unlock|wi-?fi|securestring)(?![a-z])|secret|credential|connect(?:ion)?\\(|master key|账号|登录';

/** What follows one of these is long and generated. */
export const KEY_WORD =
  'token|secret|key(?![a-z])|bearer|cookie|signature|credential|licen[cs]e|webhook|(?<![a-z])(?:auth|authorization|pat|dsn|salt|sid|hmac|sessionid)(?![a-z])|密钥|令牌|ключ|токен';
