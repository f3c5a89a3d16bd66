use proptest::prelude::*;

use super::*;

/// Made-up credentials, put together here so that no scanner takes this file for a leak.
fn filled(template: &str) -> String {
    let key = ["a1B2c3D4e5F6", "g7H8i9J0k1L2"].concat();
    template
        .replace("{token}", &format!("ghp_{key}m3N4o5P6q7R8"))
        .replace("{key}", &key)
        .replace("{password}", &["Tr0ub4", "dor&3x"].concat())
        .replace("{phrase}", &["correct", "horse", "battery"].join("-"))
        .replace("{word}", &["hunter", "22"].concat())
}

#[test]
fn credentials_are_masked_and_nothing_else_is() {
    for template in [
        "use {token}.",
        "金鑰{token}請用",
        "Use **{token}**, _{token}_ or ~~{token}~~",
        r"first\n{token}",
        "pip install git+https://{token}@github.com/acme/srv",
        "https://{key}:x-oauth-basic@git.test/a",
        "postgres://app:{word}@db/x",
        "redis://:{password}@db:6379",
        "https://x.test/mcp?api_key={key}&page=2",
        "https://x.blob.test/a?sv=1&sig={key}",
        "https://hooks.slack.com/services/T0123ABCD/B0456EFGH/{key}",
        "(https://discord.com/api/webhooks/1093847561029384756/{key})",
        "Authorization: Bearer {key}",
        "DB_PASSWORD={word} make",
        "PGPASSWORD='{password}' psql",
        "psql \"host=db password={word} user=app\"",
        r#""DB_PASSWORD": "{password}""#,
        r#"["--token", "{key}"]"#,
        "<password>{word}</password>",
        "| Password | {password} |",
        "**Password:** {password}",
        "__Password__: `{word}`",
        "Password:\r\n  {word}\r\n",
        "the password is {word}",
        "The password for the staging database is {password}.",
        "Password (staging): {word}",
        "Log in with password {word}",
        "Use {password} as the admin password",
        "The API key for billing is {key}",
        "Das Datenbankpasswort lautet {word}",
        "Le mot de passe de la base est {word}",
        "La contraseña de pruebas es {word}",
        "Пароль от базы: {word}",
        "测试环境的密码是{word}，不要改",
        "パスワードは{word}です",
        "비밀번호는 {word}입니다",
        "curl -u admin:{password} https://x.test",
        "curl -s \\\n  --user 'admin:{word}' https://x.test",
        "curl -su admin:{word} https://x.test",
        "Run `mysql -uroot -p{password}` first",
        "mysql -p'{word}' app",
        r#"{"command":"mysql","args":["-uroot","-p{word}"]}"#,
        "redis-cli -h db -a {word} ping",
        "sshpass -p {word} ssh -p 2222 host",
        "docker login -u me -p {word} registry.test",
        "wget --password {word} x",
        "db:5432:app:app:{word}",
        "CREATE USER app IDENTIFIED BY '{password}';",
        "alter user app identified with caching_sha2_password by '{word}'",
        "CREATE USER scott IDENTIFIED BY {word};",
        "htpasswd -b .htpasswd admin {word}",
        "Run `htpasswd -nbB admin {password}` once",
        "rabbitmqctl add_user app {word}",
        "DSN=app:{word}@tcp(db:3306)/app",
        "The database password's {word}",
        "The password is {phrase}.",
        "The password, which rotates monthly, is {word}",
        "The password for 'admin@acme.test' is {word}",
        "Password - {word}",
        "Login: admin / {password}",
        "Log in with admin:{password}.",
        "sqlplus scott/{password}@db",
        "echo -n '{word}' | docker login -u me --password-stdin",
    ] {
        let text = filled(template);
        let mut masked = template.to_owned();
        for slot in ["{token}", "{key}", "{password}", "{word}", "{phrase}"] {
            masked = masked.replace(slot, MASK);
        }
        assert_eq!(mask(&text), masked);
        assert!(!find(&text).is_empty(), "{template}");
    }
}

#[test]
fn references_code_and_prose_are_left_alone() {
    for text in [
        "Bearer ${API_TOKEN}",
        "token: process.env.TOKEN2",
        "rotate the token every day",
        "API_KEY=your-key-123",
        "sk-learn-pipeline-helper",
        "the key is utf8",
        "auth: oauth2Client",
        "Each row is identified by 'name' or identified by uuid4",
        "CREATE USER app IDENTIFIED BY '<password>';",
        "htpasswd -c .htpasswd admin2\nhtpasswd -b makes it take one",
        "cache key: v1-deps-abc123def",
        "The password is environment-specific",
        r#"Pass `betas=["files-api-2025-04-14"]` in your calls"#,
        "The login page is in src/Login2Form.tsx",
        "echo $TOKEN | docker login --password-stdin",
        "Send the token with the header beta: oauth-2025-04-20",
        "token: s3UploadToken",
        "password: user2Password,",
        "password = hash_sha256(input)",
        "The password is hashed with argon2id",
        "The password must be 12-character or longer",
        "The token is valid for 15-minute windows",
        "curl -u $USER:$PASS https://x.test",
        "curl -u user:<password> https://x.test",
        "mysql -u root -p app2024",
        "mysql -P3306 app\nmkdir -pv build",
        "docker run -p 8080:80 nginx",
        "docker login --password-stdin registry.test",
        "https://hooks.slack.com/services/T00000000/B00000000/XXXXXXXXXXXXXXXXXXXXXXXX",
        "https://github.com/acme/app/tree/main/hooks/useInfiniteScrollPosition",
        "git@github.com:acme/app.git and ssh://git@host/app",
    ] {
        assert_eq!(mask(text), text);
    }
}

#[test]
fn stock_examples_are_no_reason_to_refuse() {
    for text in [
        "postgres://postgres:postgres@localhost/app",
        "curl -u user:password https://x.test",
        "postgresql://user:password@localhost:5432/dbname",
        r#"{ password: "password123" }"#,
        "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
        "Authorization: Bearer eyJhbGciOiJIUzI1NiIs...",
    ] {
        assert!(find(text).is_empty(), "{text}");
    }
}

#[test]
fn a_private_key_is_masked_whole() {
    let label = "RSA PRIVATE KEY-----";
    let text = filled(&format!(
        "a -----BEGIN {label}\n{{key}}{{key}}\n-----END {label} b"
    ));
    assert_eq!(mask(&text), "a [secret] b");
    assert_eq!(find(&text).len(), 1);
}

#[test]
fn a_token_is_found_on_its_line_in_any_kind_of_file() {
    let text = filled("a\nb\n{token}");
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let binary = [b"\xff\n\xfe\0\n\x80", filled("{token}\0").as_bytes()].concat();
    for bytes in [[b"\xff\xfe", &wide[..]].concat(), wide, binary] {
        let text = searchable(&bytes);
        let start = find(&text)[0].start;
        assert_eq!(text[..start].matches('\n').count(), 2);
    }
}

const PIECES: &str = "(token|password|is|as|=|://|:|@|a1b2c3d4|密碼|是|é|\\.| |\n|\"|'|`|\
    ,|-|\\\\|curl -u|mysql -p|IDENTIFIED BY|htpasswd -b|@tcp\\(|\
    ghp_|/hooks/|\\?sig=|-----BEGIN PRIVATE KEY){0,14}";

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn spans_are_ordered_and_inside_the_text(text in PIECES) {
        let spans = merged(candidates(&text));
        prop_assert!(spans.iter().all(|span| text.get(span.clone()).is_some()));
        prop_assert!(spans.windows(2).all(|pair| pair[0].end <= pair[1].start));
    }

    #[test]
    fn a_known_token_is_masked_whatever_surrounds_it(before in PIECES, after in PIECES) {
        let text = filled(&format!("{before} {{token}} {after}"));
        let key = filled("{key}");
        prop_assert!(!mask(&text).contains(&key));
    }
}
