//! The text form of a value, which `string`, `+` and Markdown use.

use super::environment::Context;
use super::fault::Outcome;
use super::link::Parts;
use super::objects;
use super::settings::Settings;
use super::time::format;
use super::value::{Object, Value};
use crate::js::number;

/// The text form under the vault's settings.
pub fn text_form(value: &Value, cx: &Context<'_>) -> Outcome<String> {
    let mut writer = Writer::new(cx.env.world.settings(), cx);
    writer.value(value)?;

    Ok(writer.finish())
}

/// Builds a text, and stops when it grows too large.
pub struct Writer<'a> {
    settings: &'a Settings,
    cx: &'a Context<'a>,
    text: String,
}

impl<'a> Writer<'a> {
    pub fn new(settings: &'a Settings, cx: &'a Context<'a>) -> Writer<'a> {
        Writer {
            settings,
            cx,
            text: String::new(),
        }
    }

    pub fn finish(self) -> String {
        self.text
    }

    /// Whether it has `chars` characters, judged without counting them.
    pub fn surely_has(&self, chars: usize) -> bool {
        self.text.len() / char::MAX.len_utf8() >= chars
    }

    pub fn push(&mut self, text: &str) -> Outcome<()> {
        self.cx.meter.check_room(self.text.len() + text.len())?;
        self.cx.meter.read(text)?;

        self.text.push_str(text);
        Ok(())
    }

    pub fn value(&mut self, value: &Value) -> Outcome<()> {
        let _level = self.cx.meter.descend()?;

        match value {
            Value::Null => self.push(&self.settings.render_null_as),
            Value::Boolean(boolean) => self.push(&boolean.to_string()),
            Value::Number(number) => self.push(&number::text(*number)),
            Value::Text(text) => self.push(text),
            Value::Date(date) => {
                let clock = date.clock();
                let format = match (clock.hour(), clock.minute(), clock.second()) {
                    (0, 0, 0) => &self.settings.default_date_format,
                    _ => &self.settings.default_date_time_format,
                };
                self.push(&format::date(date, format))
            }
            Value::Duration(duration) => self.push(&duration.text()),
            Value::Link(link) => {
                let parts = self.cx.env.stored(link);
                let display = &parts.shown();
                self.push(&Parts { display, ..parts }.wikilink())
            }
            Value::ExternalLink(link) => self.push(&format!("[{}]({})", link.display, link.url)),
            Value::List(items) => self.items(items),
            Value::Object(object) => self.object(object),
            Value::Function(_) => self.push("<function>"),
        }
    }

    /// A value inside another, where a list needs its brackets.
    fn inner(&mut self, value: &Value) -> Outcome<()> {
        if !matches!(value, Value::List(_)) {
            return self.value(value);
        }

        self.push("[")?;
        self.value(value)?;
        self.push("]")
    }

    fn items(&mut self, items: &[Value]) -> Outcome<()> {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.push(", ")?;
            }
            self.inner(item)?;
        }
        Ok(())
    }

    fn object(&mut self, object: &Object) -> Outcome<()> {
        self.push("{ ")?;

        for (index, (key, value)) in objects::entries(object, self.cx)?.iter().enumerate() {
            if index > 0 {
                self.push(", ")?;
            }
            self.push(key)?;
            self.push(": ")?;
            self.inner(value)?;
        }
        self.push(" }")
    }
}
