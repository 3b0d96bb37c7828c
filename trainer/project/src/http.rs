//! The one way out to the network: time-outs, certificates and proxies.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use ureq::http::{HeaderMap, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy, ProxyProtocol};

/// The environment's variables. Tests collect one from pairs of a name and a value.
///
/// It holds keys and passwords, and so has no `Debug`.
#[derive(Clone, Default)]
pub struct Environment(Vec<(String, String)>);

impl Environment {
    /// This process's.
    pub fn read() -> Self {
        std::env::vars_os()
            .map(|(name, value)| {
                let text = |os: std::ffi::OsString| os.to_string_lossy().into_owned();
                (text(name), text(value))
            })
            .collect()
    }

    /// A variable's value, unless it is blank.
    pub fn get(&self, name: &str) -> Option<&str> {
        let is_it =
            |other: &str| other == name || cfg!(windows) && other.eq_ignore_ascii_case(name);
        let (_, value) = self.0.iter().rfind(|(other, _)| is_it(other))?;
        Some(value.trim()).filter(|value| !value.is_empty())
    }

    /// Gives a variable this value, for this copy alone.
    pub fn set(&mut self, name: &str, value: &str) {
        self.0.push((name.into(), value.into()));
    }

    /// The first of `names` that is set, with its value.
    pub fn first<'a>(&self, names: &[&'a str]) -> Option<(&'a str, &str)> {
        names.iter().find_map(|&name| Some((name, self.get(name)?)))
    }
}

impl<N: Into<String>, V: Into<String>> FromIterator<(N, V)> for Environment {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(pairs: I) -> Self {
        let owned = |(name, value): (N, V)| (name.into(), value.into());
        Self(pairs.into_iter().map(owned).collect())
    }
}

/// An agent for `url`'s host, which waits `connect` for a connection and `silence` for each read.
///
/// Every status is a response, not an error. It follows no redirect, because another host may need
/// another proxy and must not see this one's key.
pub fn agent(
    url: &str,
    environment: &Environment,
    connect: Duration,
    silence: Duration,
) -> Result<Agent> {
    // rustls prefers aws-lc for its post-quantum key exchange, which would add a large C build.
    #[allow(deprecated)]
    let cryptography = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(cryptography));
    Ok(Agent::config_builder()
        .tls_config(tls.build())
        .proxy(proxy(&parse(url)?, environment)?)
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_connect(Some(connect))
        .timeout_per_read(Some(silence))
        .build()
        .into())
}

/// An address that has a host, and the scheme `http` or `https`.
pub fn parse(url: &str) -> Result<Uri> {
    let is_web = |uri: &Uri| {
        matches!(uri.scheme_str(), Some("http" | "https"))
            && uri.host().is_some_and(|host| !host.is_empty())
    };
    (url.parse().ok().filter(is_web))
        .with_context(|| format!("{url:?} is not a web address; write it like https://host/path"))
}

/// How long after `now` a response's `Retry-After` asks us to come back.
pub fn retry_after(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let value = headers.get("retry-after")?.to_str().ok()?.trim();
    if let Ok(seconds) = value.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = httpdate::parse_http_date(value).ok()?;
    Some(date.duration_since(now).unwrap_or_default())
}

/// ureq's own choice prefers `ALL_PROXY`, and goes direct when that is SOCKS.
fn proxy(uri: &Uri, environment: &Environment) -> Result<Option<Proxy>> {
    let host = host(uri);
    let secure = uri.scheme_str() == Some("https");
    let port = uri.port_u16().unwrap_or(if secure { 443 } else { 80 });
    let exempt = environment.first(&["no_proxy", "NO_PROXY"]);
    let mut exempt = exempt.iter().flat_map(|(_, list)| list.split([',', ' ']));
    if is_loopback(uri) || exempt.any(|entry| covers(entry, &host, port)) {
        return Ok(None);
    }

    // Whoever has set only a plain proxy would not expect a download to go direct. But a plain address
    // is usually a model server in the building, which a proxy for HTTPS would refuse.
    let [secure_names, all, plain] = [
        ["https_proxy", "HTTPS_PROXY"],
        ["all_proxy", "ALL_PROXY"],
        ["http_proxy", "HTTP_PROXY"],
    ];
    let names: &[_] = if secure {
        &[secure_names, all, plain]
    } else {
        &[plain, all]
    };
    let Some((name, value)) = environment.first(names.as_flattened()) else {
        return Ok(None);
    };
    let is_spoken =
        |proxy: &Proxy| matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https);
    let proxy = Proxy::new(value).ok().filter(is_spoken);
    // The value may hold a password, so only its name is shown.
    proxy.map(Some).with_context(|| {
        format!(
            "cannot use the proxy in {name}: only http:// and https:// proxies are supported, not \
             SOCKS; set {} to one, or add {host} to NO_PROXY to go without",
            names[0][0]
        )
    })
}

fn host(uri: &Uri) -> String {
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host.trim_end_matches('.').to_ascii_lowercase()
}

/// Whether the address is on this computer.
pub fn is_loopback(uri: &Uri) -> bool {
    let host = host(uri);
    let address = host.parse().map(|ip: IpAddr| ip.to_canonical());
    host == "localhost" || address.is_ok_and(|ip| ip.is_loopback() || ip.is_unspecified())
}

/// Whether an entry of `NO_PROXY` is `*`, the host, a domain above it or a range that holds it.
fn covers(entry: &str, host: &str, port: u16) -> bool {
    if let Some((network, bits)) = entry.split_once('/') {
        let shared = match (network.parse(), host.parse()) {
            (Ok(IpAddr::V4(a)), Ok(IpAddr::V4(b))) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
            (Ok(IpAddr::V6(a)), Ok(IpAddr::V6(b))) => (a.to_bits() ^ b.to_bits()).leading_zeros(),
            _ => return false,
        };
        return bits.parse().is_ok_and(|bits: u32| shared >= bits);
    }
    let name = entry.strip_suffix(&format!(":{port}")).unwrap_or(entry);
    let name = name.trim_start_matches('*').trim_matches(['.', '[', ']']);
    let above = host.strip_suffix(&name.to_ascii_lowercase());
    entry == "*" || above.is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The host of the proxy that is chosen. Nothing is sent.
    fn route(url: &str, variables: &[(&str, &str)]) -> Result<Option<String>> {
        let environment = variables.iter().copied().collect();
        let agent = agent(url, &environment, Duration::MAX, Duration::MAX)?;
        Ok(agent.config().proxy().map(|proxy| proxy.host().to_owned()))
    }

    #[test]
    fn the_schemes_own_proxy_comes_first_and_none_for_https_takes_plain_http() {
        let socks = ("all_proxy", "socks5://socks.test");
        let secure = ("HTTPS_PROXY", "http://secure.test:3128");
        let plain = ("http_proxy", "plain.test:3128");
        let all = ("ALL_PROXY", "http://all.test");
        for (url, variables, expected) in [
            ("https://a.test", &[socks, secure, plain][..], "secure.test"),
            ("http://a.test", &[socks, secure, plain], "plain.test"),
            ("https://a.test", &[all, plain], "all.test"),
            (
                "https://a.test",
                &[("https_proxy", ""), plain],
                "plain.test",
            ),
        ] {
            assert_eq!(route(url, variables).unwrap().unwrap(), expected);
        }
        assert_eq!(route("https://a.test", &[]).unwrap(), None);
        assert_eq!(route("http://192.0.2.7:11434", &[secure]).unwrap(), None);
    }

    #[test]
    fn a_proxy_that_we_cannot_speak_to_is_refused_without_its_password() {
        for value in [
            "socks5://me:secret@a.test",
            "ftp://a.test",
            "no such secret",
        ] {
            let error = route("https://a.test", &[("ALL_PROXY", value)]).unwrap_err();
            let error = format!("{error:#}");
            assert!(error.contains("ALL_PROXY") && !error.contains("secret"));
        }
    }

    #[test]
    fn loopback_and_the_hosts_in_no_proxy_go_direct() {
        for (host, list, direct) in [
            ("localhost:8080", "", true),
            ("127.0.0.2", "", true),
            ("[::1]:8080", "", true),
            ("localhost.a.test", "", false),
            ("a.test", "*", true),
            ("a.test", "b.test, A.test", true),
            ("www.a.test", "a.test", true),
            ("www.a.test", "*.a.test", true),
            ("a.test", ".a.test", true),
            ("aa.test", "a.test,,", false),
            ("a.test", "a.test:443", true),
            ("a.test:8443", "a.test:443", false),
            ("192.0.2.7", "192.0.2.0/24", true),
            ("192.0.2.200", "192.0.2.0/25", false),
            ("[2001:db8::1]", "2001:db8::/32", true),
        ] {
            let variables = [("HTTPS_PROXY", "proxy.test"), ("NO_PROXY", list)];
            let proxy = route(&format!("https://{host}/"), &variables).unwrap();
            assert_eq!(proxy.is_none(), direct, "{host} with {list}");
        }
    }

    #[test]
    fn an_address_needs_a_web_scheme_and_a_host() {
        for url in ["", "a.test", "a.test:80/v1", "ftp://a.test", "http://"] {
            let error = route(url, &[]).unwrap_err().to_string();
            assert!(error.contains("not a web address"), "{error}");
        }
    }

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(60);
        for (value, seconds) in [
            ("120", Some(120)),
            ("Thu, 01 Jan 1970 00:01:30 GMT", Some(30)),
            ("Thu, 01 Jan 1970 00:00:30 GMT", Some(0)),
            ("-1", None),
            ("1e99", None),
            ("soon", None),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert("retry-after", value.parse().unwrap());
            assert_eq!(retry_after(&headers, now), seconds.map(Duration::from_secs));
        }
    }
}
