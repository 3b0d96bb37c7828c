//! Listens on loopback, and passes on only what the workbench's own page asks.

use std::borrow::Cow;
use std::collections::HashMap;
use std::convert::Infallible;
use std::net::TcpListener;
use std::sync::Arc;

use anyhow::{Context, Result};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderMap};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, StatusCode};
use hyper_util::rt::TokioIo;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The largest file that can be dropped on the page.
const MAX_BODY: usize = 64 << 20;

/// Another site cannot set a header without a preflight request, and none is ever granted.
const OWN_HEADER: &str = "x-workbench";

/// For whatever is no page of ours. A picture that is opened by itself may hold a script.
const INERT: &str = "default-src 'none'; style-src 'unsafe-inline'; sandbox";

pub(super) struct Request {
    pub is_post: bool,
    pub path: String,
    pub query: HashMap<String, String>,
    pub body: Bytes,
}

impl Request {
    pub(super) fn json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_slice(&self.body).context("the request is malformed; reload the page")
    }

    pub(super) fn parameter(&self, name: &str) -> Result<&str> {
        let value = self.query.get(name).map(String::as_str);
        value.with_context(|| format!("the request lacks its {name}"))
    }
}

pub(super) struct Response {
    pub status: StatusCode,
    media_type: &'static str,
    /// Its content security policy.
    policy: &'static str,
    /// The name to save it under.
    download: Option<String>,
    body: Cow<'static, [u8]>,
}

impl Response {
    /// A file, whose `name` tells its type.
    pub(super) fn file(name: &str, body: impl Into<Cow<'static, [u8]>>) -> Self {
        let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        Self {
            status: StatusCode::OK,
            media_type: match &*extension {
                "html" => "text/html; charset=utf-8",
                "js" => "text/javascript; charset=utf-8",
                "css" => "text/css; charset=utf-8",
                "json" => "application/json",
                "wasm" => "application/wasm",
                "svg" => "image/svg+xml",
                "png" => "image/png",
                "jpg" | "jpeg" => "image/jpeg",
                "gif" => "image/gif",
                "webp" => "image/webp",
                "avif" => "image/avif",
                _ => "application/octet-stream",
            },
            policy: INERT,
            download: None,
            body: body.into(),
        }
    }

    /// A page that may do what `policy` allows.
    pub(super) fn page(policy: &'static str, body: impl Into<Cow<'static, [u8]>>) -> Self {
        Self {
            policy,
            ..Self::file("page.html", body)
        }
    }

    pub(super) fn download(name: String, body: Vec<u8>) -> Self {
        Self {
            download: Some(name),
            ..Self::file("", body)
        }
    }

    pub(super) fn json(value: impl Serialize) -> Result<Self> {
        Ok(Self::file(".json", serde_json::to_vec(&value)?))
    }

    pub(super) fn refusal(status: StatusCode, message: &str) -> Self {
        let body = serde_json::json!({ "error": message }).to_string();
        Self {
            status,
            ..Self::file(".json", body.into_bytes())
        }
    }

    fn into_hyper(self) -> hyper::Response<Full<Bytes>> {
        let mut response = hyper::Response::builder()
            .status(self.status)
            .header(header::CONTENT_TYPE, self.media_type)
            .header(header::CONTENT_SECURITY_POLICY, self.policy)
            .header(header::CACHE_CONTROL, "no-store")
            .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            .header(header::X_FRAME_OPTIONS, "SAMEORIGIN")
            .header("cross-origin-resource-policy", "same-origin");
        if let Some(name) = self.download {
            let disposition = format!("attachment; filename=\"{name}\"");
            response = response.header(header::CONTENT_DISPOSITION, disposition);
        }
        let response = response.body(self.body.into_owned().into());
        response.expect("every header is of our own making")
    }
}

/// Answers with `handle`, on a thread of its own for each request, until the process ends.
pub(super) fn serve(
    listener: TcpListener,
    handle: impl Fn(Request) -> Response + Send + Sync + 'static,
) -> Result<()> {
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_io()
        .build()?;
    let handle: Arc<Handler> = Arc::new(handle);
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        loop {
            // A connection that is given up before it is accepted is no reason to stop.
            let Ok((stream, _)) = listener.accept().await else {
                tokio::task::yield_now().await;
                continue;
            };
            let _ = stream.set_nodelay(true);
            let handle = handle.clone();
            let service = service_fn(move |request| {
                let response = respond(request, handle.clone());
                async { Ok::<_, Infallible>(response.await.into_hyper()) }
            });
            tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
        }
    })
}

type Handler = dyn Fn(Request) -> Response + Send + Sync;

async fn respond(request: hyper::Request<Incoming>, handle: Arc<Handler>) -> Response {
    let (head, body) = request.into_parts();
    if !is_own(&head.method, head.uri.path(), &head.headers) {
        let message = "only the workbench's own page may ask this, at the address that it printed";
        return Response::refusal(StatusCode::FORBIDDEN, message);
    }
    let body = match body.size_hint().lower() <= MAX_BODY as u64 {
        true => Limited::new(body, MAX_BODY).collect().await.ok(),
        false => None,
    };
    let Some(body) = body else {
        let message = format!("a file may hold {} MiB here; split it", MAX_BODY >> 20);
        return Response::refusal(StatusCode::PAYLOAD_TOO_LARGE, &message);
    };
    let path = percent_encoding::percent_decode_str(head.uri.path());
    let query = form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes());
    let request = Request {
        is_post: head.method == Method::POST,
        path: path.decode_utf8_lossy().into(),
        query: query.into_owned().collect(),
        body: body.to_bytes(),
    };
    let response = tokio::task::spawn_blocking(move || handle(request)).await;
    response.unwrap_or_else(|_| {
        let message = "the trainer failed; its terminal says how";
        Response::refusal(StatusCode::INTERNAL_SERVER_ERROR, message)
    })
}

/// Whether a request comes from our page or from a program on this computer, and not from another
/// site that is open in the browser.
fn is_own(method: &Method, path: &str, headers: &HeaderMap) -> bool {
    let header = |name| headers.get(name).map(|value| value.to_str().unwrap_or("?"));
    let host = header("host").unwrap_or_default();
    // Another site's name can be made to lead to loopback. The port may be a forwarded one.
    let name = host.rsplit_once(':').map_or(host, |(name, _)| name);
    let is_loopback = name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost");
    let is_same_origin = header("origin").is_none_or(|origin| origin == format!("http://{host}"))
        && header("sec-fetch-site").is_none_or(|site| ["same-origin", "none"].contains(&site));
    let follows_link = path == "/" && header("sec-fetch-dest") == Some("document");
    is_loopback
        && match *method {
            Method::GET | Method::HEAD => is_same_origin || follows_link,
            Method::POST => is_same_origin && headers.contains_key(OWN_HEADER),
            _ => false,
        }
}
