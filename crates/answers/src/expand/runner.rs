//! Runs the queries of one expansion, which share one allowance of time.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;
use std::time::Instant;

use notes::Result;
use query::Budget;
use query::bases::View;
use query::dataview::{InlineQuery, Query, Settings};
use rayon::ThreadPool;
use vault::{Folder, Readable, Reader, Snapshot};

use super::output::mark;
use crate::bases;
use crate::dataview::{self, Markdown, VaultWorld};
use crate::evaluation::{EVALUATION_TIME, prepared_threads};
use crate::tasks::{self, Answer, Filter, Status, VaultTasks};

/// The most rows of a base, tasks, or lines of a Dataview answer, that are shown.
pub const MAX_ROWS: usize = 1000;

/// Its fields are made on first use, so a note without queries waits for no index.
pub struct Runner<'a> {
    reader: &'a Reader<'a>,
    deadline: Cell<Instant>,
    threads: OnceCell<Result<ThreadPool>>,
    settings: OnceCell<Result<Settings>>,
    world: OnceCell<VaultWorld<'a>>,
    tasks: OnceCell<Result<Arc<VaultTasks>>>,
}

impl<'a> Runner<'a> {
    pub fn new(reader: &'a Reader<'a>) -> Runner<'a> {
        Runner {
            reader,
            deadline: Cell::new(Instant::now() + EVALUATION_TIME),
            threads: OnceCell::new(),
            settings: OnceCell::new(),
            world: OnceCell::new(),
            tasks: OnceCell::new(),
        }
    }

    pub fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.deadline.get()
    }

    #[cfg(test)]
    pub fn use_up_time(&self) {
        self.deadline.set(Instant::now());
    }

    /// The files that embeds can reach.
    pub fn snapshot(&self) -> &'a Snapshot {
        self.off_the_clock(|| self.reader.snapshot())
    }

    fn settings(&self) -> Result<&Settings> {
        let settings = self
            .settings
            .get_or_init(|| dataview::settings(self.reader));
        settings.as_ref().map_err(Clone::clone)
    }

    /// A view's table, as it is shown in `this`.
    pub fn base(&self, view: &View, this: &Readable) -> Result<String> {
        let reader = self.reader;
        self.run(|budget| bases::markdown(reader, budget, view, Some(this), MAX_ROWS))
    }

    /// The answer to a Dataview block in `this`, with marks for the rows that it lacks.
    pub fn block(&self, query: &str, this: &Readable) -> Result<String> {
        let query = Query::parse(query)?;
        let world = self.world()?;
        self.off_the_clock(|| dataview::read_all_facts(self.reader))?;

        let this = Some(this.path().as_str());
        // The whole answer, since the lines that are left out are counted.
        let answer =
            self.run(|budget| Markdown::of(&query.run(world, this, budget)?, usize::MAX))?;
        Ok(shortened(&answer))
    }

    /// The value of an inline query in `this`. It reads only the notes that it names.
    pub fn inline(&self, expression: &str, this: &Readable) -> Result<String> {
        let query = InlineQuery::parse(expression)?;
        let world = self.world()?;

        self.run(|budget| query.run(world, Some(this.path().as_str()), budget))
    }

    /// The answer to a block of the Tasks plugin in `this`.
    pub fn tasks(&self, query: &str, this: &Readable) -> Result<String> {
        let read = || {
            let settings = tasks::settings_or_defaults(self.reader)?;
            let any = Filter {
                status: Status::All,
                ..Filter::default()
            };
            VaultTasks::read(self.reader, settings, &any, &Folder::default()).map(Arc::new)
        };
        let all = self
            .off_the_clock(|| self.tasks.get_or_init(read))
            .clone()?;

        let query = all.parse(self.reader, query, this)?;
        Ok(task_list(&self.run(|budget| all.answer(&query, budget))?))
    }

    fn world(&self) -> Result<&VaultWorld<'a>> {
        let settings = self.settings()?;
        let make = || VaultWorld::new(self.reader, settings.clone());

        Ok(self.off_the_clock(|| self.world.get_or_init(make)))
    }

    fn run<T: Send>(&self, evaluate: impl FnOnce(&Budget) -> Result<T> + Send) -> Result<T> {
        let prepare = || self.off_the_clock(|| prepared_threads(self.reader));
        let threads = self.threads.get_or_init(prepare);
        let threads = threads.as_ref().map_err(Clone::clone)?;

        let time_left = self
            .deadline
            .get()
            .saturating_duration_since(Instant::now());
        let budget = self.reader.budget().within(time_left);
        threads.install(|| evaluate(&budget))
    }

    /// Runs `work` outside the time limit, which a slow disk must not use up.
    fn off_the_clock<T>(&self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let outcome = work();

        self.deadline.set(self.deadline.get() + started.elapsed());
        outcome
    }
}

/// Each task has its place, so that it can be changed.
fn task_list(answer: &Answer) -> String {
    let mut lines = Vec::new();
    let mut group = Vec::new();
    for task in answer.rows(0..MAX_ROWS) {
        if task.group != group {
            lines.push(format!("#### {}", task.group.join(" > ")));
        }
        lines.push(format!(
            "- [{}] {} ({} line {})",
            task.mark, task.text, task.path, task.line
        ));
        group = task.group;
    }

    match answer.total() {
        0 => lines.push("No tasks.".to_owned()),
        1..=MAX_ROWS => {}
        total => lines.push(mark(&format!(
            "{} more tasks; use list_tasks",
            total - MAX_ROWS
        ))),
    }
    lines.join("\n")
}

fn shortened(answer: &Markdown) -> String {
    let mut lines = answer.text.lines();
    let mut shown: Vec<String> = lines.by_ref().take(MAX_ROWS).map(str::to_owned).collect();

    let left_out = lines.count();
    if left_out > 0 {
        shown.push(mark(&format!("{left_out} more lines; use query_dataview")));
    }
    if let Some(dropped) = &answer.dropped {
        shown.push(mark(&format!(
            "dropped rows: {}; {}",
            dropped.rows, dropped.cause
        )));
    }
    shown.join("\n")
}
