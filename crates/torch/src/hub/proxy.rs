//! Which proxy a URL goes through, as Python's clients choose it.
//!
//! `ureq`'s own choice ignores the URL's scheme, passes over a proxy that it cannot parse, and does not take
//! `NO_PROXY=example.org` to cover its subdomains.

use std::net::IpAddr;

use ipnet::IpNet;
use ureq3::Proxy;
use url::{Host, Url};

use super::environment::variable;

/// The error names a variable that does not hold a proxy. It leaves out the value, which may hold a password.
pub(super) fn for_url(url: &Url) -> Result<Option<Proxy>, String> {
    let setting = |name: &str| variable(&[name, &name.to_uppercase()]);
    if setting("no_proxy").is_some_and(|list| list.split(',').any(|entry| excludes(entry.trim(), url))) {
        return Ok(None);
    }
    let names = [format!("{}_proxy", url.scheme()), "all_proxy".to_owned()];
    let Some((name, proxy)) = names.iter().find_map(|name| Some((name, setting(name)?))) else { return Ok(None) };
    Proxy::new(&proxy).map(Some).map_err(|_| format!("{} is not a URL such as http://proxy:3128", name.to_uppercase()))
}

fn excludes(entry: &str, url: &Url) -> bool {
    let entry = entry.strip_prefix(&format!("{}://", url.scheme())).unwrap_or(entry).to_lowercase();
    let port = format!(":{}", url.port_or_known_default().unwrap_or_default());
    let pattern = entry.strip_suffix(&port).unwrap_or(&entry).trim_matches(['[', ']']);
    let has_address = |address: IpAddr| {
        pattern.parse() == Ok(address) || pattern.parse::<IpNet>().is_ok_and(|network| network.contains(&address))
    };
    pattern == "*"
        || match url.host() {
            Some(Host::Domain(host)) => {
                let domain = pattern.trim_start_matches(['*', '.']);
                !domain.is_empty()
                    && host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
            }
            Some(Host::Ipv4(address)) => has_address(address.into()),
            Some(Host::Ipv6(address)) => has_address(address.into()),
            None => false,
        }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_entry_covers_a_domain_and_those_below_it_or_a_range_of_addresses() {
        for (url, covering, other) in [
            (
                "https://hub.clinic.example",
                "* Clinic.example .clinic.example *.example hub.clinic.example:443",
                "inic.example hub clinic.example:80 . http://clinic.example",
            ),
            (
                "http://192.0.2.7:8080",
                "192.0.2.7 192.0.2.0/24 192.0.2.7:8080 http://192.0.2.7",
                "2.7 192.0.3.0/24 192.0.2.7:80",
            ),
            ("http://[::1]:8080", "::1 [::1] [::1]:8080 ::/64", "::2"),
        ] {
            for (entries, expected) in [(covering, true), (other, false)] {
                for entry in entries.split(' ') {
                    assert_eq!(super::excludes(entry, &url.parse().unwrap()), expected, "{entry} for {url}");
                }
            }
        }
    }
}
