//! The settings that the page may change: the project's, and each file's role and way of reading.

use anyhow::{Result, ensure};
use hcnn_pipeline::deliver::web;
use hcnn_pipeline::message::quoted;
use hcnn_pipeline::read::ReadOptions;
use hcnn_project::project::Project;
use hcnn_project::roles::Role;
use hcnn_project::settings::Settings;
use hcnn_project::{files, teacher};
use serde::Deserialize;
use serde_json::Value as Json;
use ts_rs::TS;

use crate::folder::{Done, Folder};
use crate::sheets::find;

#[derive(Deserialize, TS)]
pub struct Setting {
    table: String,
    key: String,
    /// `null` for the default.
    #[ts(type = "unknown")]
    value: Json,
    /// What the page calls it.
    name: String,
}

#[derive(Deserialize, TS)]
pub struct ReadAs {
    name: String,
    role: Role,
    #[ts(type = "Record<string, unknown>")]
    options: ReadOptions,
}

impl Folder {
    /// The page may name no file outside the folder, and no download.
    pub fn set(
        &mut self,
        Setting {
            table,
            key,
            value,
            name,
        }: &Setting,
    ) -> Result<Done> {
        let is_picture = |path: &str| {
            files::check_inside(path.as_ref()).is_ok()
                && std::fs::read(path).is_ok_and(|own| web::is_picture(&own))
        };
        let is_offered = match (&**table, &**key) {
            ("screen", "logo") => value.as_str().is_none_or(is_picture),
            ("screen" | "export", _) => true,
            ("fit", "teacher") => {
                value.is_null() || teacher::USUAL.iter().any(|own| value == own.0)
            }
            _ => false,
        };
        ensure!(is_offered, "this page cannot set {} so", quoted(key));
        let write = Settings::write(|settings| settings.set(&[table], key, value))?;
        self.step(
            &format!("change {name}"),
            format!("saved {name}"),
            vec![write],
        )
    }

    pub fn read_as(
        &mut self,
        ReadAs {
            name,
            role,
            options,
        }: &ReadAs,
    ) -> Result<Done> {
        let project = Project::load()?;
        let (path, old_role) = find(&project, name)?;
        let write = Settings::write(|settings| {
            if *role != old_role {
                settings.unlist(old_role, &path);
                settings.list(*role, &path, None);
            }
            settings.read_as(&path, *role, options, &project)
        })?;
        self.step(
            &format!("change how {name} is read"),
            format!("{name} is now read that way"),
            vec![write],
        )
    }

    /// Takes a sheet out of the project, and leaves its file.
    pub fn unlist(&mut self, name: &str) -> Result<Done> {
        let (path, role) = find(&Project::load()?, name)?;
        let write = Settings::write(|settings| {
            settings.unlist(role, &path);
            Ok(())
        })?;
        let message = format!("{name} is no longer used. The file is still in the folder");
        self.step(&format!("stop using {name}"), message, vec![write])
    }
}
