//! The log: plain lines on standard error. No event may hold a note's text or a secret.

use std::{env, fmt, io};

use anyhow::{Result, bail};
use tracing::level_filters::LevelFilter;
use tracing::{Event, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields, MakeWriter};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::registry::LookupSpan;

/// Only these crates are logged, at any level: rmcp logs whole messages, which contain the text of
/// notes.
const OWN_CRATES: [&str; 4] = ["my_bridge", "vault", "meaning", "media"];

/// Starts the log, at the level in `MY_BRIDGE_LOG`.
pub fn start() -> Result<()> {
    let name = env::var_os("MY_BRIDGE_LOG").unwrap_or_default();
    let level = level_named(&name.to_string_lossy())?;
    tracing::subscriber::set_global_default(subscriber(level, io::stderr))?;
    Ok(())
}

fn level_named(name: &str) -> Result<LevelFilter> {
    match name.trim().to_lowercase().as_str() {
        "off" => Ok(LevelFilter::OFF),
        "error" => Ok(LevelFilter::ERROR),
        "warn" => Ok(LevelFilter::WARN),
        "info" | "" => Ok(LevelFilter::INFO),
        "debug" => Ok(LevelFilter::DEBUG),
        "trace" => Ok(LevelFilter::TRACE),
        _ => bail!("MY_BRIDGE_LOG is {name:?}; use off, error, warn, info, debug or trace"),
    }
}

fn subscriber<W>(level: LevelFilter, output: W) -> impl Subscriber + Send + Sync
where
    W: for<'a> MakeWriter<'a> + Send + Sync + 'static,
{
    let own_events = Targets::new().with_targets(OWN_CRATES.map(|name| (name, level)));
    let lines = tracing_subscriber::fmt::layer()
        .event_format(PlainLine)
        .with_writer(output);

    tracing_subscriber::registry().with(lines).with(own_events)
}

/// Names the program, since a client may gather the logs of several servers in one file.
struct PlainLine;

impl<S, N> FormatEvent<S, N> for PlainLine
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut line: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        write!(line, "my-bridge: ")?;
        context.format_fields(line.by_ref(), event)?;
        writeln!(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn logged_at(name: &str) -> String {
        let file = tempfile::NamedTempFile::new().unwrap();
        let subscriber = subscriber(level_named(name).unwrap(), file.reopen().unwrap());
        tracing::subscriber::with_default(subscriber, || {
            tracing::error!(target: "rmcp::service", "a note's text");
            tracing::info!(target: "vault::index", "news");
            tracing::debug!("detail");
        });
        std::fs::read_to_string(file.path()).unwrap()
    }

    #[test]
    fn only_our_own_events_are_shown_up_to_the_level() {
        assert_eq!(logged_at("off"), "");
        assert_eq!(logged_at("warn"), "");
        assert_eq!(logged_at(""), "my-bridge: news\n");
        assert_eq!(logged_at("TRACE "), "my-bridge: news\nmy-bridge: detail\n");
    }

    #[test]
    fn no_level_turns_on_another_crate() {
        let refusal = level_named("rmcp=trace").unwrap_err().to_string();
        assert!(refusal.contains("use off, error"), "{refusal}");
    }
}
