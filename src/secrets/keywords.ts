/** The words that announce a credential, as sources of regular expressions. They may end a name, as in `smtpPassword`. */

export const PASSWORD_IN_LATIN_SCRIPT =
  'passwort|kennwort|contraseña|(?<![a-z])clave|mot de passe|senha|palavra-passe|wachtwoord|lösenord(?:et)?|adgangskoden?|passord(?:et)?|salasana|hasło|heslo|jelszó|şifre(?:si|m)?|(?<![a-z])parola|lozinka|kata sandi|mật khẩu';
export const PASSWORD_IN_OTHER_SCRIPTS =
  'парол[ьяе]|密码|密碼|口令|暗号|パスワード|暗証番号|비밀번호|비번|암호|κωδικός|סיסמה|كلمة (?:المرور|السر)|رمز عبور|पासवर्ड|รหัสผ่าน';
const IN_OTHER_LANGUAGES = `${PASSWORD_IN_LATIN_SCRIPT}|${PASSWORD_IN_OTHER_SCRIPTS}`;

/** These words can be followed by any password that a person chose. */
export const PASSWORD_WORD = `pass(?:w(?:or)?d|phrase|code)|(?<![a-z])(?:pwd?|pswd|psk|mdp)(?![a-z])|(?:_|store|key|require|db|bind|root)(?:pass|pwd?)(?![a-z])|${IN_OTHER_LANGUAGES}`;

/** A password may be near one of these. */
export const LOGIN_WORD =
  '(?<![a-z])(?:pass|creds|credentials?|(?:log|sign)(?:ged|ed|ging|ing|s)?[ -]?(?:in|on)(?:to)?|authenticates?|identified|account|admin|root|user(?:name)?|auth|unlock|wi-?fi|securestring)(?![a-z])|secret|credential|connect(?:ion)?\\(|master key|账号|帐号|账户|用户名|登录|ログイン|계정|логин|zugangsdaten|identifiants|credenciales|usuario';

/** These words are followed by a long, generated value. */
export const KEY_WORD =
  'token|secret|key(?![a-z])|bearer|cookie|signature|credential|licen[cs]e|webhook|(?<![a-z])(?:auth|authorization|pat|dsn|salt|sid|hmac|sessionid)(?![a-z])|totp|[2m]fa|密钥|秘钥|私钥|金鑰|令牌|トークン|キー|토큰|ключ|токен|schlüssel|clé|chave|chiave';
