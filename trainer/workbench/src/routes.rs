//! What each address does.

use std::sync::Arc;

use anyhow::Result;
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::{Json, Router, routing};
use hcnn_pipeline::deliver::web;
use hcnn_project::publish::versions::Versions;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::adding::{Taken, Upload, found};
use crate::hours::Week;
use crate::http::{blocking, page};
use crate::{Workbench, lock};

/// `cargo xtask web` builds it.
const PAGE: &str = include_str!("../assets/workbench.html");

const UNFRAMED: &str = "frame-ancestors 'none'";
const FRAMED_BY_US: &str = "frame-ancestors 'self'";

type Shared = Arc<Workbench>;

#[derive(Deserialize, TS)]
struct Named {
    name: String,
}

#[derive(Default)]
pub struct Routes {
    pub router: Router<Shared>,
    #[cfg(test)]
    pub types: crate::typescript::Types,
}

pub fn all() -> Routes {
    // None of the first changes a file of the keeper's unasked, or starts any work.
    let mut routes = Routes::default()
        .get("overview", |own, ()| Ok(own.overview()))
        .get("sheet", |own, Named { name }| own.folder().sheet(&name))
        .get("topics", |own, ()| Ok(own.topics()))
        .get("review", |own, ()| own.review())
        .get("prompt", |own, ()| own.prompt())
        .get("comparison", |own, ()| own.comparison())
        .get("versions", |_, ()| Ok(Versions::read()?.all))
        .get("devices", |own, ()| Ok(own.devices()))
        .get("firmware", |_, ()| crate::publishing::firmware_found())
        .post("edit", |own, edit| own.folder().edit(&edit))
        .post("undo", |own, id| own.folder().travel(id, true))
        .post("redo", |own, id| own.folder().travel(id, false))
        .post("new", |own, sheet| own.folder().start_sheet(sheet))
        .post("copy", |own, Named { name }| own.folder().copy(&name))
        .post("unlist", |own, Named { name }| own.folder().unlist(&name))
        .post("read-as", |own, way| own.folder().read_as(&way))
        .post("setting", |own, setting| own.folder().set(&setting))
        .post("build", |own, ()| own.build())
        .post("cancel", |own, kind| own.cancel(kind))
        .post("week", |_, row| Ok(Week::new(row)))
        .post("why", |own, turn| own.why(&turn))
        .post("settle", |own, settlement| own.folder().settle(&settlement))
        .post("test", |own, turn| own.add_test(&turn))
        .post("forget-log", |own, Named { name }| own.forget_log(&name))
        .post("suggest", |own, way| own.suggest(way))
        .post("report", |own, ()| own.start_report())
        .post("publish", |own, request| own.publish(&request))
        .post("restore", |_, number| Versions::restore(number))
        .post("push", |own, Named { name }| own.push(&name))
        .post("fetch", |own, Named { name }| own.fetch(&name))
        .typed::<Upload, Taken>("file");
    routes.router = (routes.router)
        .route("/", routing::get(|| async { page(UNFRAMED, PAGE.into()) }))
        .route("/api/file", routing::post(file))
        .route(
            "/found/{name}",
            routing::get(|Path(name)| blocking(move || found(&name))),
        )
        .route("/report", routing::get(report))
        .route("/preview/{*path}", routing::get(preview))
        .route("/download/{number}/{name}", routing::get(download));
    routes
}

trait Data: TS + Send + 'static {}
impl<T: TS + Send + 'static> Data for T {}

impl Routes {
    fn get<I: Data + DeserializeOwned, O: Data + Serialize>(
        mut self,
        name: &str,
        act: fn(&Shared, I) -> Result<O>,
    ) -> Self {
        let handle = move |State(own): State<Shared>, Query(input)| {
            blocking(move || act(&own, input).map(Json))
        };
        self.router = self
            .router
            .route(&format!("/api/{name}"), routing::get(handle));
        self.typed::<I, O>(name)
    }

    fn post<I: Data + DeserializeOwned, O: Data + Serialize>(
        mut self,
        name: &str,
        act: fn(&Shared, I) -> Result<O>,
    ) -> Self {
        let handle = move |State(own): State<Shared>, Json(input)| {
            blocking(move || act(&own, input).map(Json))
        };
        self.router = self
            .router
            .route(&format!("/api/{name}"), routing::post(handle));
        self.typed::<I, O>(name)
    }

    /// Notes what a route takes and gives, for the page's type checker.
    #[cfg_attr(not(test), allow(unused, clippy::extra_unused_type_parameters))]
    fn typed<I: Data, O: Data>(mut self, name: &str) -> Self {
        #[cfg(test)]
        self.types.add::<I, O>(name);
        self
    }
}

async fn file(
    State(own): State<Shared>,
    Query(upload): Query<Upload>,
    bytes: Bytes,
) -> impl IntoResponse {
    blocking(move || own.folder().take_file(&upload, &bytes).map(Json)).await
}

async fn report(State(own): State<Shared>) -> impl IntoResponse {
    let report = lock(&own.report).clone();
    report
        .map(|own| page(UNFRAMED, own.into()))
        .ok_or(StatusCode::NOT_FOUND)
}

async fn preview(State(own): State<Shared>, Path(path): Path<String>) -> impl IntoResponse {
    let kind = mime_guess::from_path(&path)
        .first_or_octet_stream()
        .to_string();
    blocking(move || {
        Ok(match own.preview(&path)? {
            Some(bytes) if path == web::PAGE => page(FRAMED_BY_US, bytes),
            Some(bytes) => ([(header::CONTENT_TYPE, kind)], bytes).into_response(),
            None => StatusCode::NOT_FOUND.into_response(),
        })
    })
    .await
}

async fn download(Path((number, name)): Path<(u32, String)>) -> impl IntoResponse {
    blocking(move || {
        let bytes = crate::publishing::download(number, &name)?;
        let saved = format!(
            "attachment; filename=\"{}\"",
            name.replace('.', &format!("-{number}."))
        );
        Ok(([(header::CONTENT_DISPOSITION, saved)], bytes))
    })
    .await
}
