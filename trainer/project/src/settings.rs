//! Changes `trainer.toml`, and keeps its comments and its order.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use hcnn_pipeline::read::{ReadOptions, Source};
use serde_json::Value as Json;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};

use crate::files;
use crate::project::Project;
use crate::roles::Role;
use crate::writes::Write;

pub struct Settings(DocumentMut);

impl Settings {
    /// The write that `change` makes of the folder's file, if the trainer still accepts that.
    pub fn write(change: impl FnOnce(&mut Self) -> Result<()>) -> Result<Write> {
        Write::of(Project::FILE.as_ref(), |old| {
            let source = Source::new(Project::FILE, old.unwrap_or_default())?;
            Project::parse(&source)?;
            let mut settings = Self(source.text(&ReadOptions::default())?.parse()?);
            change(&mut settings)?;
            let mut text = settings.0.to_string();
            if old.is_some_and(|old| old.contains(&b'\r')) {
                text = text.replace('\n', "\r\n");
            }
            let project = Project::parse(&Source::new(Project::FILE, text.as_bytes())?);
            let project =
                project.map_err(|_| anyhow!("that is no value that this setting takes"))?;
            project.read.check()?;
            project.screen.check()?;
            project.export.check(project.kind())?;
            Ok(text.into())
        })
    }

    /// Lists `path` for `role`, in place of `old` if that is listed.
    pub fn list(&mut self, role: Role, path: &Path, old: Option<&Path>) {
        let (name, root) = (files::name(path).replace('\\', "/"), self.0.as_table_mut());
        if role == Role::Passages {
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

    /// The write that lists a new file, to be read with `options`.
    pub fn listing(
        role: Role,
        path: &Path,
        old: Option<&Path>,
        options: &ReadOptions,
    ) -> Result<Write> {
        let project = Project::load()?;
        Self::write(|settings| {
            settings.list(role, path, old);
            settings.read_as(path, role, options, &project)
        })
    }

    pub fn unlist(&mut self, role: Role, path: &Path) {
        match self.0.get_mut(role.key()).and_then(Item::as_array_mut) {
            Some(list) => {
                list.retain(|own| !names(own, path));
                list.fmt();
            }
            None => drop(self.0.remove(role.key())),
        }
    }

    /// Has the file at `path` read with these `options`, whatever the others are read with.
    pub fn read_as(
        &mut self,
        path: &Path,
        role: Role,
        options: &ReadOptions,
        project: &Project,
    ) -> Result<()> {
        let name = files::name(path);
        let own = |options: &ReadOptions| -> Result<serde_json::Map<_, _>> {
            let mut entries: serde_json::Map<_, _> =
                serde_json::from_value(serde_json::to_value(options)?)?;
            entries
                .retain(|key, _| !["fold", "category", "decline", "files"].contains(&key.as_str()));
            Ok(entries)
        };
        if own(options)? == own(&role.holds().options(&role.options(&project.read), &name))? {
            return Ok(());
        }
        self.table(&["read", "files", &name])?;
        for (key, value) in own(options)? {
            let value = if value == false { Json::Null } else { value };
            self.set(&["read", "files", &name], &key, &value)?;
        }
        Ok(())
    }

    fn table(&mut self, path: &[&str]) -> Result<&mut dyn TableLike> {
        let mut table: &mut dyn TableLike = self.0.as_table_mut();
        for (depth, name) in (1..).zip(path) {
            let mut new = Table::new();
            new.set_implicit(depth < path.len());
            let inner = table.entry(name).or_insert(new.into()).as_table_like_mut();
            table = inner.context("the settings are no table")?;
        }
        Ok(table)
    }

    /// `null` takes the key out.
    pub fn set(&mut self, table: &[&str], key: &str, value: &Json) -> Result<()> {
        if value.is_null() {
            let table = table.iter().try_fold(self.0.as_item_mut(), |item, name| {
                item.as_table_like_mut()?.get_mut(name)
            });
            table
                .and_then(Item::as_table_like_mut)
                .map(|table| table.remove(key));
            return Ok(());
        }
        let table = self.table(table)?;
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
