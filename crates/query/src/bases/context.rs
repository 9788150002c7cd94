//! The vault as one row sees it: the properties of files, and where links lead.

use std::cell::OnceCell;

use jiff::tz::TimeZone;
use notes::{Properties, path};
use serde_json::Value as Json;

use super::cost;
use super::value::{Link, Value};
use super::world::World;
use crate::meter::Meter;

pub(super) struct Context<'a> {
    pub world: &'a dyn World,
    /// The row's file.
    pub path: &'a str,
    pub meter: Meter<'a>,
    /// Its properties, which are parsed once, when first asked for.
    own_properties: OnceCell<Properties>,
}

impl<'a> Context<'a> {
    pub fn new(world: &'a dyn World, path: &'a str) -> Self {
        Context {
            world,
            path,
            meter: Meter::new(world.budget()),
            own_properties: OnceCell::new(),
        }
    }

    pub fn zone(&self) -> &TimeZone {
        self.world.now().time_zone()
    }

    /// A property of the file at `path`, or `null`.
    pub fn property(&self, path: &str, key: &str) -> Value {
        let properties = if path == self.path {
            self.own_properties.get_or_init(|| self.properties(path))
        } else {
            &self.properties(path)
        };
        let json = match self.find_property(properties, key) {
            Some(json) if self.meter.affords(cost::of_json(json)) => json,
            _ => return Value::Null,
        };

        let value = Value::of_property(json, path, self.zone());
        if key.eq_ignore_ascii_case("tags") && !value.is_empty() {
            return value.items().iter().map(as_tag).collect();
        }
        value
    }

    /// The properties of the file at `path`, parsed anew.
    pub fn properties(&self, path: &str) -> Properties {
        let Some(file) = self.world.file(path) else {
            return Properties::new();
        };

        // Their size is known only now.
        let properties = file.summary.properties();
        if !self.meter.affords(cost::of_properties(&properties)) {
            return Properties::new();
        }
        properties
    }

    /// The property that is spelled exactly so, or else in another case or normal form.
    pub fn find_property<'p>(&self, properties: &'p Properties, key: &str) -> Option<&'p Json> {
        if !self.meter.affords(cost::of_text(key)) {
            return None;
        }
        if let Some(value) = properties.get(key) {
            return Some(value);
        }

        if !self.meter.affords(cost::of_keys(properties)) {
            return None;
        }
        let wanted = path::key(key);
        for (name, value) in properties {
            if path::key(name) == wanted {
                return Some(value);
            }
        }
        None
    }

    /// The path of the file that a link, a file or a text stands for.
    pub fn path_of(&self, value: &Value) -> Option<String> {
        match value {
            Value::File(path) => Some(path.clone()),
            Value::Link(link) => self.resolve(link),
            Value::Text(text) => self.resolve(&Link::of_text(text, self.path)),
            _ => None,
        }
    }

    /// The file that `value` stands for, or `null`.
    pub fn file_of(&self, value: &Value) -> Value {
        self.path_of(value).map_or(Value::Null, Value::File)
    }

    fn resolve(&self, link: &Link) -> Option<String> {
        if !self.meter.affords(cost::of_link(&link.target)) {
            return None;
        }

        let without_subpath = link.target.split('#').next()?;
        self.world.resolve(without_subpath.trim(), &link.source)
    }
}

fn as_tag(value: &Value) -> Value {
    let written = value.to_string();
    Value::Tag(written.trim_start_matches('#').to_owned())
}
