//! Starts the process that reads one PDF, and turns its output and exit status into a result.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use notes::pdf::{Failure, PdfText, Wanted};

use super::{MACHINE_BUSY, MEMORY_LIMIT, Message, OUT_OF_MEMORY, OUT_OF_TIME, TIME_LIMIT};

/// A child that has not ended itself by then is killed.
const KILL_AFTER: Duration = TIME_LIMIT.saturating_mul(2);
const BROKEN: &str = "it is broken, or in a form that is not supported";

/// The wanted pages, or as many of them as came before a limit or a crash.
pub fn read(bytes: &[u8], wanted: Wanted) -> Result<PdfText, Failure> {
    let output = run(bytes, wanted)
        .map_err(|cause| Failure::Passing(format!("the PDF reader did not run ({cause})")))?;
    outcome(&output, wanted)
}

pub(super) fn outcome(output: &Output, wanted: Wanted) -> Result<PdfText, Failure> {
    let lines = output.stdout.split(|&byte| byte == b'\n');
    let messages = lines.filter_map(|line| serde_json::from_slice(line).ok());
    let gathered = gather(messages, wanted);
    let has_pages = |text: &PdfText| text.next_page() > wanted.first_page;

    if output.status.code() == Some(MACHINE_BUSY) {
        return Err(Failure::Busy(gathered.ok().filter(has_pages)));
    }
    match (gathered, fault_of_file(output.status)?) {
        (Ok(text), Some(fault)) if !has_pages(&text) => Err(Failure::Lasting(fault)),
        (Ok(text), _) => Ok(text),
        (Err(refusal), fault) => Err(Failure::Lasting(fault.unwrap_or(refusal))),
    }
}

/// The text in `messages`, or why there is none.
pub(super) fn gather(
    messages: impl IntoIterator<Item = Message>,
    wanted: Wanted,
) -> Result<PdfText, String> {
    let mut messages = messages.into_iter();
    let mut text = match messages.next() {
        Some(Message::Opened(pages)) => PdfText::new(pages, wanted.first_page),
        Some(Message::Refused(cause)) => return Err(cause),
        _ => return Err(BROKEN.to_owned()),
    };

    for message in messages {
        match message {
            Message::Page(page) => text.push(&page),
            Message::BrokenPage(page) => text.push_broken(&page),
            Message::Opened(_) | Message::Refused(_) => break,
        }
    }
    Ok(text)
}

/// The fault in the file that ended the child early, if any. Fails if the child was stopped from
/// outside, such as by the user.
fn fault_of_file(status: ExitStatus) -> Result<Option<String>, Failure> {
    let fault = match status.code() {
        Some(0) => return Ok(None),
        Some(OUT_OF_TIME) => format!("it takes over {} s to read", TIME_LIMIT.as_secs()),
        Some(OUT_OF_MEMORY) => format!("it takes over {} GB to read", MEMORY_LIMIT >> 30),
        _ if is_crash(status) => BROKEN.to_owned(),
        _ => {
            let cause = format!("the PDF reader was stopped ({status})");
            return Err(Failure::Passing(cause));
        }
    };
    Ok(Some(fault))
}

/// Rust aborts when the stack overflows, and when memory is refused.
#[cfg(unix)]
fn is_crash(status: ExitStatus) -> bool {
    const SIGABRT: i32 = 6;
    const SIGSEGV: i32 = 11;

    let signal = std::os::unix::process::ExitStatusExt::signal(&status);
    matches!(signal, Some(SIGABRT | SIGSEGV))
}

#[cfg(windows)]
fn is_crash(status: ExitStatus) -> bool {
    const ACCESS_VIOLATION: u32 = 0xC000_0005;
    const STACK_OVERFLOW: u32 = 0xC000_00FD;
    const ABORT: u32 = 0xC000_0409;

    let code = status.code().map(i32::cast_unsigned);
    matches!(code, Some(ACCESS_VIOLATION | STACK_OVERFLOW | ABORT))
}

fn run(bytes: &[u8], wanted: Wanted) -> io::Result<Output> {
    let mut child = start(wanted)?;
    let (Some(mut input), Some(mut printed)) = (child.stdin.take(), child.stdout.take()) else {
        return Err(io::ErrorKind::BrokenPipe.into());
    };

    let (sender, receiver) = mpsc::channel();
    let exchange = move || {
        // If the child has stopped reading, its status says why.
        _ = input.write_all(bytes);
        drop(input);

        let mut stdout = Vec::new();
        _ = sender.send(printed.read_to_end(&mut stdout).map(|_| stdout));
    };
    let stdout = thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, exchange)?;

        receiver.recv_timeout(KILL_AFTER).unwrap_or_else(|_| {
            _ = child.kill();
            Err(io::ErrorKind::TimedOut.into())
        })
    });

    let status = child.wait()?;
    Ok(Output {
        status,
        stdout: stdout?,
        stderr: Vec::new(),
    })
}

fn start(wanted: Wanted) -> io::Result<Child> {
    let mut command = Command::new(this_program()?);
    command
        .arg("pdf-pages")
        .arg(wanted.first_page.to_string())
        .arg(wanted.chars.to_string())
        // The parser would otherwise take every core.
        .env("RAYON_NUM_THREADS", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());

    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command.spawn()
}

/// On Linux, the program's own path leads nowhere once an update has replaced the file.
fn this_program() -> io::Result<PathBuf> {
    let path = env::current_exe()?;
    if cfg!(target_os = "linux") && !path.exists() {
        return Ok("/proc/self/exe".into());
    }
    Ok(path)
}
