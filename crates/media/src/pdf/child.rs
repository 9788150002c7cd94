//! The process that reads one PDF, and ends itself at a limit.

use std::io::{self, Read, Write};
use std::time::{Duration, Instant};
use std::{process, thread};

use anyhow::Result;
use cpu_time::ProcessTime;
use notes::pdf::Wanted;
use serde_json::json;

use super::{MACHINE_BUSY, MEMORY_LIMIT, OUT_OF_MEMORY, OUT_OF_TIME, TIME_LIMIT, text};

const WATCH_INTERVAL: Duration = Duration::from_millis(10);
/// A longer gap between two checks means that the machine slept, so the rest of it is not counted.
const LONGEST_GAP: Duration = Duration::from_millis(250);
/// A timeout is the file's fault only if the CPU worked on the file for this share of the time.
const FAIR_CPU_SHARE: f64 = 0.9;

/// Reads a PDF from the input, and prints its pages.
pub fn serve(wanted: Wanted) -> Result<()> {
    let bytes = input_under_limits()?;

    text::read(&bytes, wanted, |message| {
        // The parser may have printed something, so a message starts a line of its own.
        writeln!(io::stdout(), "\n{}", json!(message))
    })?;
    Ok(())
}

fn input_under_limits() -> io::Result<Vec<u8>> {
    // The rlimit stops an allocation that outruns the watchdog thread. Only Linux enforces it.
    #[cfg(target_os = "linux")]
    let _ = rlimit::Resource::DATA.set(2 * MEMORY_LIMIT as u64, 2 * MEMORY_LIMIT as u64);
    thread::Builder::new().spawn(|| process::exit(wait_for_limit()))?;

    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The watchdog: blocks until the time or the memory runs out, and gives the exit code for that.
fn wait_for_limit() -> i32 {
    let mut spent = Duration::ZERO;
    while spent < TIME_LIMIT {
        let started = Instant::now();
        thread::sleep(WATCH_INTERVAL);
        spent += started.elapsed().min(LONGEST_GAP);

        if memory_stats::memory_stats().is_some_and(|used| used.physical_mem > MEMORY_LIMIT) {
            return OUT_OF_MEMORY;
        }
    }

    let cpu_time = ProcessTime::try_now().map(|time| time.as_duration());
    timeout_code(cpu_time.unwrap_or_default())
}

pub(super) fn timeout_code(cpu_time: Duration) -> i32 {
    if cpu_time < TIME_LIMIT.mul_f64(FAIR_CPU_SHARE) {
        MACHINE_BUSY
    } else {
        OUT_OF_TIME
    }
}
