//! What the vault refuses or remarks, in the page's language and with links to what it names.

use maud::{Markup, html};
use notes::{Code, Error};
use vault::{BlockCause, BlockedFile, FileConflict, Leftover, OutdatedCause, Refusal};

use super::parts::{in_english, link_to, name, names};
use crate::owner::notice::Notice;
use crate::owner::visit::Visit;
use crate::printable::printable;

const MAX_BLOCKED_FILES: usize = 20;

pub fn notice(visit: &Visit<'_>, notice: &Notice) -> Markup {
    html! {
        @match notice {
            Notice::Done(text) => p.notice.done role="status" { (printable(text)) },
            Notice::Problem(text) => p.notice.problem role="alert" { (printable(text)) },
            Notice::Failed(what, cause) => div.notice.problem role="alert" { (what) (why(visit, cause)) },
            Notice::Left(left) => p.notice.caution { (printable(&leftover(visit, left))) },
            Notice::Remark(text) => div.notice.caution { (in_english(visit, text)) },
        }
    }
}

pub fn why(visit: &Visit<'_>, cause: &Error) -> Markup {
    html! {
        .why {
            @match cause.reason() {
                Some(Refusal::Blocked { files, .. }) => (blocked_files(visit, files)),
                Some(refusal) => {
                    (printable(&sentence(visit, refusal)))
                    @if let Refusal::Replaced(_, newer) = refusal {
                        " " (link_to(visit, newer, visit.pick("See the newer change", "新しい変更を見る")))
                    }
                },
                None => { (visit.pick("", kind_in_japanese(cause.code))) (in_english(visit, &cause.message)) },
            }
        }
    }
}

pub fn blocked_files(visit: &Visit<'_>, files: &[BlockedFile]) -> Markup {
    html! {
        ul {
            @for BlockedFile { conflict, cause } in files.iter().take(MAX_BLOCKED_FILES) {
                li {
                    (name(&place(visit, conflict))) " " (block_cause(visit, cause))
                    @if let BlockCause::Operation(op) = cause {
                        " " (link_to(visit, op, visit.pick("See that operation", "その操作を見る")))
                    }
                }
            }
            @if files.len() > MAX_BLOCKED_FILES {
                @let more = files.len() - MAX_BLOCKED_FILES;
                li { (visit.pick(format!("And {more} more."), format!("ほか{more}件。"))) }
            }
        }
    }
}

fn block_cause(visit: &Visit<'_>, cause: &BlockCause) -> &'static str {
    match cause {
        BlockCause::Operation(_) => visit.pick(
            "was changed by a later operation. Undo that first.",
            "は、後の操作で変更されています。先にその操作を元に戻してください。",
        ),
        BlockCause::Edited | BlockCause::Unexamined => visit.pick(
            "has changed since, and undoing would lose that.",
            "はその後に変更されており、元に戻すとその変更が失われます。",
        ),
        BlockCause::NameTaken => visit.pick(
            "was deleted since, and another note has its name.",
            "はその後に削除され、別のノートが同じ名前を使っています。",
        ),
        BlockCause::Untraceable | BlockCause::Gone => visit.pick(
            "was moved, replaced or deleted since.",
            "はその後に移動、置き換え、または削除されています。",
        ),
    }
}

fn sentence(visit: &Visit<'_>, refusal: &Refusal) -> String {
    let fixed = |english: &str, japanese: &str| visit.pick(english, japanese).to_owned();
    match refusal {
        Refusal::NoSuchOperation(_) => fixed("The history has no such operation.", "その操作は履歴にありません。"),
        Refusal::NotATime(text) => visit.pick(
            format!("“{text}” is not a time. Write one like yesterday, 2026/08/03, 1h or 7d."),
            format!("「{text}」は日時として読めません。昨日、2026/08/03、1h、7d のように書いてください。"),
        ),
        Refusal::OffLimits(path) => visit.pick(
            format!("{path} is protected or hidden. Lift that limit first."),
            format!("{path} は保護または非表示の対象です。先にその制限を外してください。"),
        ),
        Refusal::Withdrawn(_) => fixed("The agent has withdrawn it.", "エージェントが取り下げました。"),
        Refusal::Rejected(_) => fixed("It has been rejected already.", "すでに却下されています。"),
        Refusal::Applied(_) => fixed("It has been approved already.", "すでに承認されています。"),
        Refusal::Replaced(..) => fixed("The agent has added to it since.", "その後、エージェントが変更を追加しました。"),
        Refusal::Outdated(_, cause) => outdated(visit, cause),
        Refusal::Inseparable(picked, others) => {
            let (picked, others) = (names(visit, picked), names(visit, others));
            visit.pick(
                format!("{picked} and {others} depend on each other."),
                format!("{picked} と {others} は切り離せません。"),
            )
        }
        Refusal::NotInChange(name) => visit.pick(
            format!("{name} is no part of that change."),
            format!("{name} はその変更に含まれていません。"),
        ),
        Refusal::AllSkipped => fixed("No file is ticked.", "ファイルが1つも選択されていません。"),
        Refusal::Undone(_) => fixed("It has been undone already.", "すでに元に戻されています。"),
        Refusal::StillWaiting(_) => fixed(
            "It is still waiting, and has changed nothing.",
            "まだ承認待ちで、何も変更していません。",
        ),
        Refusal::NeverApplied(_) => fixed(
            "It was rejected or withdrawn, and has changed nothing.",
            "却下または取り下げられており、何も変更していません。",
        ),
        Refusal::RanInObsidian(command) => visit.pick(
            format!("{command} ran inside Obsidian. Use Obsidian's File recovery."),
            format!("{command} は Obsidian の中で実行されました。Obsidian のファイルリカバリーを使ってください。"),
        ),
        Refusal::Uncopied(files) => leftover(visit, &Leftover::Uncopied(files.clone())),
        Refusal::EmptyRun(client) => visit.pick(
            format!("Nothing that {client} did in that time is left to undo."),
            format!("その期間の {client} の操作に、元に戻せるものはありません。"),
        ),
        Refusal::NoEarlierText(path) => visit.pick(
            format!("What {path} held before that operation is not on record."),
            format!("その操作より前の {path} の内容は、記録されていません。"),
        ),
        Refusal::Blocked { .. } => fixed("Later changes are in the way.", "その後の変更と競合しています。"),
    }
}

fn outdated(visit: &Visit<'_>, cause: &OutdatedCause) -> String {
    let about = |files: &[_], english: &str, japanese: &str| {
        let files = names(visit, files);
        visit.pick(format!("{english} {files}."), format!("{files} {japanese}"))
    };
    match cause {
        OutdatedCause::Changed(conflict) => {
            let place = place(visit, conflict);
            visit.pick(
                format!("{place} has changed since the agent asked."),
                format!("{place} は、エージェントの依頼の後に変更されています。"),
            )
        }
        OutdatedCause::CapturedLink(file, target) => visit.pick(
            format!("A link in {file} would now lead to another {target}."),
            format!("{file} のリンクが、別の {target} を指してしまいます。"),
        ),
        OutdatedCause::Queries(files) => about(
            files,
            "It would leave the old path in newer queries in",
            "の新しいクエリに、古いパスが残ってしまいます。",
        ),
        OutdatedCause::Arrivals(files) => about(
            files,
            "The content is no longer as shown in",
            "の内容が、表示したものから変わっています。",
        ),
        OutdatedCause::MoreFiles(files) => about(
            files,
            "It would now also change",
            "も変更することになります。",
        ),
        OutdatedCause::Links(files, _) if files.is_empty() => String::from(visit.pick(
            "It would now break a link in a hidden note.",
            "非表示のノートのリンクが切れてしまいます。",
        )),
        OutdatedCause::Links(files, _) => about(
            files,
            "It would now break links in",
            "のリンクが切れてしまいます。",
        ),
        OutdatedCause::Undone => String::from(visit.pick(
            "What it would undo has been undone since.",
            "対象の操作は、すでに元に戻されています。",
        )),
    }
}

fn leftover(visit: &Visit<'_>, left: &Leftover) -> String {
    match left {
        Leftover::Commands(commands) => {
            let commands = names(visit, commands);
            visit.pick(
                format!("These ran inside Obsidian, and are not undone: {commands}."),
                format!("{commands} は Obsidian の中で実行されたため、元に戻りません。"),
            )
        }
        Leftover::Queries(files) => {
            let files = names(visit, files);
            visit.pick(
                format!("Queries in {files} name a path that moves back. Check them."),
                format!("{files} のクエリが、元に戻るパスを参照しています。確認してください。"),
            )
        }
        Leftover::Uncopied(files) => {
            let files = names(visit, files);
            visit.pick(
                format!("No copy was kept of {files}, so that cannot be taken back."),
                format!("{files} はコピーが残っていないため、元に戻せません。"),
            )
        }
        Leftover::Note(path) => visit.pick(
            format!("{path} stays, with only the lines that were added since."),
            format!("{path} は削除せず、後から追加された行だけを残します。"),
        ),
    }
}

fn place(visit: &Visit<'_>, conflict: &FileConflict) -> String {
    let path = &conflict.path;
    let japanese = match &conflict.lines {
        None => path.to_string(),
        Some(lines) if lines.start() == lines.end() => format!("{path}（{}行目）", lines.start()),
        Some(lines) => format!("{path}（{}〜{}行目）", lines.start(), lines.end()),
    };
    visit.pick(conflict.to_string(), japanese)
}

fn kind_in_japanese(code: Code) -> &'static str {
    match code {
        Code::NotFound => "対象が見つかりません。",
        Code::Exists => "同じ名前のファイルがすでにあります。",
        Code::Ambiguous => "当てはまるものが複数あります。",
        Code::Conflict => "その後の変更と競合しています。",
        Code::Linked => "リンクが切れてしまいます。",
        Code::Invalid => "指定が正しくありません。",
        Code::Forbidden => "設定されている制限に反します。「制限」タブを確認してください。",
        Code::TooLarge => "上限を超えています。",
        Code::AppClosed => "Obsidian に接続できません。",
        Code::Internal => "サーバーで問題が起きました。",
    }
}
