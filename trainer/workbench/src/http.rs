//! Listens on loopback, and passes on only what the workbench's own page asks.

use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::serve::ListenerExt;
use axum::{Json, Router, routing};
use serde_json::json;

use crate::wording::for_page;
use crate::{Claim, lock};

/// The largest file that can be dropped on the page.
const MAX_BODY: usize = 64 << 20;

/// Another site cannot set a header without a preflight request, and none is ever granted.
const OWN_HEADER: &str = "x-workbench";

/// Unless a response has its own. The policy is for whatever is no page of ours, as a picture that is
/// opened by itself may hold a script.
const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; style-src 'unsafe-inline'; sandbox",
    ),
    ("cache-control", "no-store"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "SAMEORIGIN"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
];

const STRANGER: &str = "Open the workbench at the whole address that `trainer serve` printed.";

/// Serves `routes` under the token until the process ends.
pub fn serve(listener: TcpListener, claim: &Claim, routes: Router) -> Result<()> {
    let home = format!("/{}/", claim.token);
    let once = Arc::new(Mutex::new(Some(home.clone())));
    let redeem = move || async move {
        lock(&once)
            .take()
            .map(|own| Redirect::to(&own))
            .ok_or((StatusCode::FORBIDDEN, STRANGER))
    };
    let all = Router::new()
        .nest(&home, routes.fallback(|| async { StatusCode::NOT_FOUND }))
        .route(&format!("/{}/", claim.ticket), routing::get(redeem))
        .fallback(|| async { (StatusCode::FORBIDDEN, STRANGER) })
        .layer(DefaultBodyLimit::max(MAX_BODY))
        .layer(middleware::from_fn(guard));
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        Ok(axum::serve(listener.tap_io(|stream| _ = stream.set_nodelay(true)), all).await?)
    })
}

/// Does `work` on a thread of its own. Its error is for the keeper to read.
pub async fn blocking<T: IntoResponse + Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Response {
    match tokio::task::spawn_blocking(work).await {
        Ok(Ok(response)) => response.into_response(),
        Ok(Err(error)) => refusal(
            StatusCode::UNPROCESSABLE_ENTITY,
            &for_page(&format!("{error:#}")),
        ),
        Err(_) => refusal(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the trainer failed; its terminal says how",
        ),
    }
}

fn refusal(status: StatusCode, message: &str) -> Response {
    (status, Json(json!({ "error": message }))).into_response()
}

/// A page that may do what `policy` allows. Each has a stricter one inside, which cannot say who may
/// frame it.
pub fn page(policy: &'static str, bytes: Vec<u8>) -> Response {
    let headers = [
        (header::CONTENT_TYPE, "text/html; charset=utf-8"),
        (header::CONTENT_SECURITY_POLICY, policy),
    ];
    (headers, bytes).into_response()
}

async fn guard(request: Request, next: Next) -> Response {
    let length = request.headers().get(header::CONTENT_LENGTH);
    let length = length
        .and_then(|own| own.to_str().ok()?.parse().ok())
        .unwrap_or(0_usize);
    let mut response = if !is_own(&request) {
        (StatusCode::FORBIDDEN, STRANGER).into_response()
    } else if length > MAX_BODY {
        let message = format!("a file may hold {} MiB here; split it", MAX_BODY >> 20);
        refusal(StatusCode::PAYLOAD_TOO_LARGE, &message)
    } else {
        next.run(request).await
    };
    for (name, value) in HEADERS {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Whether a request comes from our page or from a program on this computer, and not from another
/// site that is open in the browser.
fn is_own(request: &Request) -> bool {
    let header = |name| {
        request
            .headers()
            .get(name)
            .map(|value| value.to_str().unwrap_or("?"))
    };
    let host = header("host").unwrap_or_default();
    // Another site's name can be made to lead to loopback. The port may be a forwarded one.
    let name = host.rsplit_once(':').map_or(host, |(name, _)| name);
    let is_loopback = name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost");
    let is_same_origin = header("origin").is_none_or(|origin| origin == format!("http://{host}"))
        && header("sec-fetch-site").is_none_or(|site| ["same-origin", "none"].contains(&site));
    let follows_link =
        request.uri().path().ends_with('/') && header("sec-fetch-dest") == Some("document");
    is_loopback
        && match *request.method() {
            Method::GET | Method::HEAD => is_same_origin || follows_link,
            Method::POST => is_same_origin && header(OWN_HEADER).is_some(),
            _ => false,
        }
}
