//! Changes `trainer.toml`, and keeps its comments and its order.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use hcnn_pipeline::message::quoted;
use hcnn_pipeline::read::Source;
use serde_json::Value as Json;
use toml_edit::{Array, DocumentMut, Item, Value};

use super::Workbench;
use super::history::Write;
use super::sheets::Role;
use crate::files::check_inside;
use crate::project::Project;
use crate::{ReadOptions, files, teacher};

pub(super) struct Settings(DocumentMut);

impl Settings {
    /// The write that `change` makes of the folder's file, if the trainer still accepts that.
    pub(super) fn write(change: impl FnOnce(&mut Self) -> Result<()>) -> Result<Write> {
        Write::of(Project::FILE.as_ref(), |old| {
            let source = Source::new(Project::FILE, old.unwrap_or_default())?;
            Project::parse(&source)?;
            let mut settings = Self(source.text(&ReadOptions::default())?.parse()?);
            change(&mut settings)?;
            let mut text = settings.0.to_string();
            if old.is_some_and(|old| old.contains(&b'\r')) {
                text = text.replace('\n', "\r\n");
            }
            let project = Project::parse(&Source::new(Project::FILE, text.as_bytes())?)?;
            project.read.check()?;
            project.screen.check()?;
            project.export.check(project.kind())?;
            Ok(text.into())
        })
    }

    /// The write that does [`Self::list`].
    pub(super) fn listing(role: Role, path: &Path, old: Option<&Path>) -> Result<Write> {
        Self::write(|settings| {
            settings.list(role, path, old);
            Ok(())
        })
    }

    /// Lists `path` for `role`, in place of `old` if that is listed.
    pub(super) fn list(&mut self, role: Role, path: &Path, old: Option<&Path>) {
        let (name, root) = (files::name(path).replace('\\', "/"), self.0.as_table_mut());
        if !role.is_list() {
            return root[role.key()] = toml_edit::value(name);
        }
        let entry = root.entry(role.key()).or_insert(Array::new().into());
        let Some(list) = entry.as_array_mut() else {
            return;
        };
        let position = |wanted| list.iter().position(|own| names(own, wanted));
        match (position(path), old.and_then(position)) {
            (Some(_), _) => {}
            (None, Some(old)) => drop(list.replace(old, name)),
            (None, None) => list.push(name),
        }
    }

    pub(super) fn unlist(&mut self, role: Role, path: &Path) {
        match self.0.get_mut(role.key()).and_then(Item::as_array_mut) {
            Some(list) => {
                list.retain(|own| !names(own, path));
                list.fmt();
            }
            None => drop(self.0.remove(role.key())),
        }
    }

    /// `null` takes the key out.
    pub(super) fn set(&mut self, table: &str, key: &str, value: &Json) -> Result<()> {
        if value.is_null() {
            let table = self.0.get_mut(table).and_then(Item::as_table_like_mut);
            table.map(|table| table.remove(key));
            return Ok(());
        }
        let table = self.0.entry(table).or_insert(toml_edit::table());
        let table = table
            .as_table_like_mut()
            .context("the settings are no table")?;
        let mut value = toml_value(value)?;
        let entry = table.entry(key).or_insert(Item::None);
        if let Some(old) = entry.as_value() {
            value.decor_mut().clone_from(old.decor());
        }
        *entry = value.into();
        Ok(())
    }
}

fn names(value: &Value, path: &Path) -> bool {
    value.as_str().map(Path::new) == Some(path)
}

fn toml_value(value: &Json) -> Result<Value> {
    Ok(match value {
        Json::Bool(value) => (*value).into(),
        Json::String(text) => text.into(),
        Json::Number(number) => number.as_i64().context("write a whole number")?.into(),
        Json::Array(items) => Value::Array(items.iter().map(toml_value).collect::<Result<_>>()?),
        Json::Object(entries) => {
            let entry = |(key, value)| Ok((String::as_str(key), toml_value(value)?));
            Value::InlineTable(entries.iter().map(entry).collect::<Result<_>>()?)
        }
        Json::Null => bail!("a list of settings has a gap"),
    })
}

impl Workbench {
    /// Sets each key of each table. The page may name no file outside the folder, and no download.
    pub(super) fn set(&self, tables: &BTreeMap<String, BTreeMap<String, Json>>) -> Result<()> {
        let mut history = self.history();
        let write = Settings::write(|settings| {
            for (table, entries) in tables {
                for (key, value) in entries {
                    let is_offered = match (&**table, &**key) {
                        ("screen", "logo") => value
                            .as_str()
                            .is_none_or(|own| check_inside(own.as_ref()).is_ok()),
                        ("screen" | "read" | "export", _) => true,
                        ("fit", "teacher") => value.is_null() || value == teacher::USUAL,
                        _ => false,
                    };
                    ensure!(is_offered, "this page cannot set {} so", quoted(key));
                    settings.set(table, key, value)?;
                }
            }
            Ok(())
        })?;
        history.write("change the settings", vec![write])
    }
}
