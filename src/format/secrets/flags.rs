//! Passwords in the short flags of well-known clients, and in a line of `.pgpass`.
//!
//! A flag that says what it holds, such as `--password`, is a name like any other.

use super::{Found, Span, value};

/// How a flag carries its password.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// `-pSECRET` only: after a space comes something else.
    Attached,
    /// `-p SECRET` or `-pSECRET`.
    Value,
    /// `-u user:SECRET`, with this separator.
    Login(char),
}

struct Client {
    /// The words that start it. `login` stands for `docker login`, `az login` and the like.
    names: &'static [&'static str],
    flags: &'static [&'static str],
    form: Form,
}

const fn client(
    names: &'static [&'static str],
    flags: &'static [&'static str],
    form: Form,
) -> Client {
    Client { names, flags, form }
}

#[rustfmt::skip]
const CLIENTS: &[Client] = &[
    client(&["curl"], &["-u", "-U", "--user", "--proxy-user"], Form::Login(':')),
    client(&["http", "https", "xh"], &["-a", "--auth"], Form::Login(':')),
    client(&["lftp"], &["-u"], Form::Login(',')),
    client(&["smbclient", "rpcclient"], &["-U", "--user"], Form::Login('%')),
    client(&["mysql", "mysqldump", "mysqladmin", "mysqlimport"], &["-p"], Form::Attached),
    client(&["mysqlsh", "mysqlcheck", "mycli"], &["-p"], Form::Attached),
    client(&["mariadb", "mariadb-dump", "mariadb-admin", "7z", "7za"], &["-p"], Form::Attached),
    client(&["mongo", "mongosh", "mongodump", "mongorestore", "mongoexport"], &["-p"], Form::Value),
    client(&["mongoimport", "cqlsh", "cypher-shell", "sshpass", "login"], &["-p"], Form::Value),
    client(&["twine", "rabbitmqadmin"], &["-p"], Form::Value),
    client(&["redis-cli", "valkey-cli", "redis-benchmark"], &["-a"], Form::Value),
    client(&["sqlcmd", "bcp", "ipmitool", "zip", "unzip"], &["-P"], Form::Value),
    client(&["mosquitto_pub", "mosquitto_sub"], &["-P"], Form::Value),
    client(&["ldapsearch", "ldapmodify", "ldapadd", "ldapwhoami"], &["-w"], Form::Value),
    client(&["keytool", "jarsigner"], &["-storepass", "-keypass"], Form::Value),
    client(&["openssl"], &["-pass", "-passin", "-passout"], Form::Login(':')),
];
/// With one of these, a password is piped in.
const STDIN_FLAGS: &[&str] = &["--password-stdin", "--with-token"];
/// After one of these, a flag belongs to another program.
const OTHER_COMMAND: &[&str] = &["|", "||", "&&", ";", "ssh", "scp", "sftp", "rsync"];

pub fn find(text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    let mut client: Option<&Client> = None;
    let mut awaits_value = false;
    let mut previous_end = 0;
    let mut previous_word = "";
    // What `echo` was last given on this line.
    let mut echoed = None;
    for span in arguments(text) {
        let word = &text[span.clone()];
        let gap = &text[previous_end..span.start];
        previous_end = span.end;
        if ends_command(gap) || OTHER_COMMAND.contains(&word) {
            client = None;
        }
        if ends_command(gap) {
            echoed = None;
        } else if previous_word == "echo" {
            echoed = Some(unquoted(span.start, word));
        }
        let reads_password = STDIN_FLAGS.contains(&word) || (previous_word, word) == ("sudo", "-S");
        if reads_password && let Some((start, password)) = echoed.take() {
            found.extend(Found::password(start, password));
        }
        if (previous_word, word) != ("echo", "-n") {
            previous_word = word;
        }
        let is_value = std::mem::take(&mut awaits_value);
        let program = word.rsplit(['/', '(', '*']).next().unwrap_or(word);
        let named = CLIENTS.iter().find(|it| it.names.contains(&program));
        match client {
            Some(client) if is_value => found.extend(client.password(span.start, word)),
            Some(client) if word.starts_with('-') => match client.after_flag(word) {
                Some("") => awaits_value = client.form != Form::Attached,
                Some(rest) => found.extend(client.password(span.end - rest.len(), rest)),
                None => {}
            },
            // An argument such as `http` or `login` doesn't start another client.
            Some(_) if matches!(program, "http" | "https" | "login") => {}
            _ => client = named.or(client),
        }
        found.extend(in_pgpass_line(span.start, word));
    }
    found
}

impl Client {
    /// What follows one of its password flags in this word.
    fn after_flag<'a>(&self, word: &'a str) -> Option<&'a str> {
        if self.flags.contains(&word) {
            return Some("");
        }
        self.flags.iter().find_map(|flag| {
            if flag.len() > 2 {
                return word.strip_prefix(flag)?.strip_prefix('=');
            }
            // Short flags can be bundled, as in `curl -su`.
            let is_bundle = matches!(self.form, Form::Login(_))
                && word[1..].chars().all(|c| c.is_ascii_alphabetic())
                && word.ends_with(&flag[1..]);
            if is_bundle {
                Some("")
            } else {
                word.strip_prefix(flag)
            }
        })
    }

    fn password(&self, start: usize, argument: &str) -> Option<Found> {
        let (start, argument) = unquoted(start, argument);
        let Form::Login(separator) = self.form else {
            return Found::password(start, argument);
        };
        let (user, password) = argument.split_once(separator)?;
        if password.is_empty() && value::is_random(user, 16) {
            return Found::password(start, user);
        }
        let (start, password) = unquoted(start + user.len() + 1, password);
        Found::password(start, password)
    }
}

fn unquoted(start: usize, argument: &str) -> (usize, &str) {
    let rest = argument.trim_start_matches(['"', '\'', '\\']);
    let inner = rest.trim_end_matches(['"', '\'', '\\', '.', ',', ';', ')']);
    (start + argument.len() - rest.len(), inner)
}

/// A line's end ends a command, unless the line is continued or is an item of a list.
fn ends_command(gap: &str) -> bool {
    gap.contains('`') || (gap.contains('\n') && !gap.contains(['\\', ',', '[']))
}

/// The words of a command line, or the strings of a list of arguments, without their quotes.
fn arguments(text: &str) -> impl Iterator<Item = Span> {
    let is_part = |c: char| c.is_ascii_graphic() && c != '`';
    let is_edge = |c: char| "\"'\\,[]".contains(c);
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(|c| is_part(c) && !is_edge(c) && c != ':')?;
        let mut previous = ' ';
        // In compact JSON, only `",` and `":` part the strings.
        let length = text[start..].find(|c| {
            let is_end = !is_part(c) || (previous == '"' && ",:]".contains(c));
            previous = c;
            is_end
        });
        let word = &text[start..length.map_or(text.len(), |length| start + length)];
        end = start + word.trim_end_matches(is_edge).len();
        Some(start..end)
    })
}

/// `host:port:database:user:password`.
fn in_pgpass_line(start: usize, word: &str) -> Option<Found> {
    let mut fields = word.splitn(5, ':');
    let port = fields.nth(1)?;
    let password = fields.nth(2)?;
    let is_port = matches!(port, "5432" | "5433" | "6432" | "6543");
    if !is_port || password.contains(':') {
        return None;
    }
    Found::password(start + word.len() - password.len(), password)
}
