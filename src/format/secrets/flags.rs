//! Passwords in the short flags of well-known clients, and in a line of `.pgpass`.
//!
//! A flag that says what it holds, such as `--password`, is a name like any other.

use super::arguments::{Argument, unquoted};
use super::{Found, value};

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

pub fn find(line: &[Argument<'_>]) -> Vec<Found> {
    let mut found = Vec::new();
    if line.iter().any(|argument| argument.word.starts_with('-')) {
        found.extend(in_flags(line));
    }
    found.extend(piped_in(line));
    found.extend(line.iter().filter_map(in_pgpass_line));
    found
}

fn in_flags(line: &[Argument<'_>]) -> Vec<Found> {
    let mut found = Vec::new();
    let mut client: Option<&Client> = None;
    let mut awaits_value = false;
    for &Argument { start, word, .. } in line {
        if OTHER_COMMAND.contains(&word) {
            client = None;
        }
        let is_value = std::mem::take(&mut awaits_value);
        let program = word.rsplit(['/', '(', '*']).next().unwrap_or(word);
        match client {
            Some(client) if is_value => found.extend(client.password(start, word)),
            Some(client) if word.starts_with('-') => match client.after_flag(word) {
                Some("") => awaits_value = client.form != Form::Attached,
                Some(rest) => found.extend(client.password(start + word.len() - rest.len(), rest)),
                None => {}
            },
            // An argument such as `http` or `login` doesn't start another client.
            Some(_) if matches!(program, "http" | "https" | "login") => {}
            _ => {
                let named = CLIENTS.iter().find(|it| it.names.contains(&program));
                client = named.or(client);
            }
        }
    }
    found
}

/// What `echo` hands to a program that reads a password from its input.
fn piped_in(line: &[Argument<'_>]) -> Vec<Found> {
    let mut found = Vec::new();
    let mut echoed = None;
    let mut previous = "";
    for &Argument { start, word, .. } in line {
        if previous == "echo" && word == "-n" {
            continue;
        }
        if previous == "echo" {
            echoed = Some(unquoted(start, word));
        }
        let reads_password = STDIN_FLAGS.contains(&word) || (previous == "sudo" && word == "-S");
        if reads_password && let Some((start, password)) = echoed.take() {
            found.extend(Found::password(start, password));
        }
        previous = word;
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

/// `host:port:database:user:password`.
fn in_pgpass_line(argument: &Argument<'_>) -> Option<Found> {
    let Argument { start, word, .. } = *argument;
    let mut fields = word.splitn(5, ':');
    let port = fields.nth(1)?;
    let password = fields.nth(2)?;
    let is_port = matches!(port, "5432" | "5433" | "6432" | "6543");
    if !is_port || password.contains(':') {
        return None;
    }
    Found::password(start + word.len() - password.len(), password)
}
