//! The text of PDFs. The parser can panic, loop or overflow its stack on a broken file, so it runs in
//! a process of its own.

use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, ensure};
use notes::{Result, error};
use serde::{Deserialize, Serialize};

const TIME_LIMIT: Duration = Duration::from_secs(15);
#[cfg(target_os = "linux")]
const MEMORY_LIMIT: u64 = 2 << 30;

#[derive(Serialize, Deserialize)]
pub struct Extract {
    pub text: String,
    pub pages: usize,
}

/// The text of one page, or of the first pages up to at least `enough` characters.
pub fn extract(path: &str, bytes: &[u8], page: Option<u32>, enough: usize) -> Result<Extract> {
    let run = || {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["pdf-text", &enough.to_string()]).args(page.map(|page| page.to_string()));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        // If the child has stopped reading, its output says why.
        _ = child.stdin.take().map(|mut input| input.write_all(bytes));
        child.wait_with_output()
    };
    let output =
        run().map_err(|cause| error!(Internal, "the PDF reader did not start ({cause}); restart the server"))?;
    let answer = output.stdout.rsplit(|&byte| byte == b'\n').next().and_then(|line| serde_json::from_slice(line).ok());
    let answer: std::result::Result<Extract, String> =
        answer.unwrap_or(Err("it is broken, too slow to read, or in a form that is not supported".to_owned()));
    answer.map_err(|cause| error!(Invalid, "{path} gives no text: {cause}; open it in Obsidian"))
}

/// The other process: reads a PDF from its input, and prints the answer as its last line.
pub(crate) fn serve(enough: usize, page: Option<u32>) -> anyhow::Result<()> {
    #[cfg(target_os = "linux")]
    let _ = rlimit::Resource::DATA.set(MEMORY_LIMIT, MEMORY_LIMIT);
    std::thread::spawn(|| {
        std::thread::sleep(TIME_LIMIT);
        std::process::exit(1)
    });
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let answer = read(&bytes, enough, page).map_err(|cause| format!("{cause:#}"));
    Ok(write!(std::io::stdout(), "\n{}", serde_json::to_string(&answer)?)?)
}

fn read(bytes: &[u8], enough: usize, page: Option<u32>) -> anyhow::Result<Extract> {
    let document = pdf_extract::Document::load_mem(bytes).context("it is broken")?;
    ensure!(!document.is_encrypted(), "it needs a password");
    let pages = document.get_pages().len();
    ensure!(pages > 0, "it has no pages");
    ensure!(page.is_none_or(|page| (1..=pages).contains(&(page as usize))), "its pages are 1 to {pages}");
    let (mut text, mut length) = (String::new(), 0);
    for number in page.map_or(1..=pages as u32, |page| page..=page) {
        let mut own = String::new();
        pdf_extract::output_doc_page(&document, &mut pdf_extract::PlainTextOutput::new(&mut own), number)?;
        // Fonts often map a kanji to the radical that looks the same, which no search would find.
        let own: String = own
            .trim()
            .chars()
            .map(|c| if matches!(c, '\u{2f00}'..='\u{2fdf}') { notes::fold::fold(&c.to_string()) } else { c.into() })
            .collect();
        let own = if page.is_none() && pages > 1 { format!("[page {number}]\n{own}\n\n") } else { own };
        length += own.chars().count();
        text.push_str(&own);
        if length > enough {
            break;
        }
    }
    Ok(Extract { text, pages })
}
