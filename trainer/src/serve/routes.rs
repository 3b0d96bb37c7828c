//! What each address does.

use std::sync::Arc;

use anyhow::Result;
use hyper::StatusCode;
use serde::Deserialize;

use super::Workbench;
use super::http::{Request, Response};
use super::job::Kind;
use crate::publish::versions::Versions;

/// `cargo xtask web` builds it.
const PAGE: &str = include_str!("../../assets/workbench.html");

/// Each page has a stricter policy of its own, in which a page cannot say who may frame it.
const UNFRAMED: &str = "frame-ancestors 'none'";
pub(super) const FRAMED_BY_US: &str = "frame-ancestors 'self'";

#[derive(Deserialize)]
struct Named {
    name: String,
}

#[derive(Deserialize)]
struct Numbered {
    number: u32,
}

#[derive(Deserialize)]
struct OfKind {
    kind: Kind,
}

impl Workbench {
    pub(super) fn respond(self: &Arc<Self>, request: &Request) -> Response {
        let response = match request.is_post {
            true => self.post(request),
            false => self.get(request),
        };
        response.unwrap_or_else(|error| {
            Response::refusal(StatusCode::UNPROCESSABLE_ENTITY, &format!("{error:#}"))
        })
    }

    /// None of these writes a file or starts any work.
    fn get(&self, request: &Request) -> Result<Response> {
        match &*request.path {
            "/" => Ok(Response::page(UNFRAMED, PAGE.as_bytes())),
            "/api/overview" => Response::json(self.overview()),
            "/api/sheet" => Response::json(self.sheet(request.parameter("name")?)?),
            "/api/answers" => Response::json(self.answers()),
            "/api/review" => Response::json(self.review()?),
            "/api/prompt" => Response::json(self.prompt()?),
            "/api/comparison" => Response::json(self.comparison()?),
            "/api/versions" => Response::json(self.versions()?),
            "/api/devices" => Response::json(self.devices()),
            "/download" => self.download(
                request.parameter("number")?.parse()?,
                request.parameter("file")?,
            ),
            "/report" => Ok(self
                .report()
                .map_or_else(not_found, |page| Response::page(UNFRAMED, page))),
            path => match path.strip_prefix("/preview/") {
                Some(file) => Ok(self.preview(file)?.unwrap_or_else(not_found)),
                None => Ok(not_found()),
            },
        }
    }

    fn post(self: &Arc<Self>, request: &Request) -> Result<Response> {
        let name = || request.json().map(|own: Named| own.name);
        match &*request.path {
            "/api/edit" => Response::json(self.edit(&request.json()?)?),
            "/api/undo" => Response::json(self.history().travel(true)?),
            "/api/redo" => Response::json(self.history().travel(false)?),
            "/api/file" => Response::json(self.take_file(request)?),
            "/api/new" => Response::json(self.start_sheet(request.json()?)?),
            "/api/copy" => Response::json(self.copy(&name()?)?),
            "/api/unlist" => Response::json(self.unlist(&name()?)?),
            "/api/settings" => Response::json(self.set(&request.json()?)?),
            "/api/build" => Response::json(self.build()?),
            "/api/cancel" => {
                Response::json(request.json().map(|own: OfKind| self.cancel(own.kind))?)
            }
            "/api/why" => Response::json(self.why(&request.json()?)?),
            "/api/settle" => Response::json(self.settle(&request.json()?)?),
            "/api/test" => Response::json(self.add_test(&request.json()?)?),
            "/api/forget-log" => Response::json(self.forget_log(&name()?)?),
            "/api/suggest" => Response::json(self.suggest(request.json()?)?),
            "/api/report" => Response::json(self.start_report()?),
            "/api/publish" => Response::json(self.publish(&request.json()?)?),
            "/api/restore" => {
                Response::json(Versions::restore(request.json::<Numbered>()?.number)?)
            }
            "/api/push" => Response::json(self.push(&name()?)?),
            "/api/fetch" => Response::json(self.fetch(&name()?)?),
            _ => Ok(not_found()),
        }
    }
}

fn not_found() -> Response {
    Response::refusal(StatusCode::NOT_FOUND, "there is nothing at this address")
}
