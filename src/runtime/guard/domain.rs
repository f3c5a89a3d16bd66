//! The host in a web address, and whether a domain covers it.

use super::pattern::{UNKNOWN, wildcard_fits};

/// In lower case. The address may lack its scheme, as curl's may.
pub fn host(address: &str) -> Option<String> {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest.split(['/', '\\', '?', '#']).next()?;
    let with_port = authority.rsplit('@').next()?;
    let host = match with_port.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next()?,
        None => with_port.split(':').next()?,
    };
    let host = host.trim_end_matches('.').to_lowercase();
    (!host.is_empty() && host != UNKNOWN).then_some(host)
}

/// A domain covers its subdomains, and `*` every host but this machine.
pub fn covers(domain: &str, host: &str) -> bool {
    if domain == "*" {
        return !matches!(host, "localhost" | "127.0.0.1" | "0.0.0.0" | "::1");
    }
    let domain = domain.to_lowercase();
    wildcard_fits(&domain, host) || host.ends_with(&format!(".{domain}"))
}
