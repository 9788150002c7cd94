//! An operation in one line, in the page's language.

use vault::{Asked, Clause, Files, Operation, Summary};

use crate::owner::visit::Visit;
use crate::page::Language;
use crate::printable::printable;

pub fn summary(visit: &Visit<'_>, operation: &Operation) -> String {
    let summary = operation.summary();
    let line = match visit.language {
        Language::English => summary.to_string(),
        Language::Japanese => in_japanese(&summary),
    };
    printable(if line.is_empty() {
        &operation.author.tool
    } else {
        &line
    })
}

fn in_japanese(summary: &Summary<'_>) -> String {
    let joined = |clauses: &[Clause]| Vec::from_iter(clauses.iter().map(clause)).join("、");
    match summary {
        Summary::Command(command) => format!("{command} を実行"),
        Summary::Did(clauses) => joined(clauses),
        Summary::Undo(1, clauses) => format!("操作を取り消し（{}）", joined(clauses)),
        Summary::Undo(count, clauses) => {
            format!("{count}件の操作を取り消し（{}）", joined(clauses))
        }
        Summary::Asked(asked, edited) => {
            let edited = files(edited);
            match asked {
                Asked::Replace(old, new) if new.is_empty() => {
                    format!("{edited}から「{old}」を削除")
                }
                Asked::Replace(old, new) => format!("{edited}の「{old}」を「{new}」に置換"),
                Asked::Add(text) => format!("{edited}に「{text}」を追加"),
                Asked::RenameTag(from, to) => format!("{edited}のタグ {from} を {to} に変更"),
                Asked::Property(key, Some(value)) => {
                    format!("{edited}の {key} を「{value}」に設定")
                }
                Asked::Property(key, None) => format!("{edited}のプロパティ {key} を変更"),
                Asked::Section(heading) => format!("{edited}のセクション「{heading}」を編集"),
                Asked::Task => format!("{edited}のタスクを更新"),
                Asked::Restore => format!("{edited}を以前の内容に復元"),
            }
        }
    }
}

fn clause(clause: &Clause) -> String {
    match clause {
        Clause::Move(Files { first, more: 0 }, to) => format!("{first} を {to} に移動"),
        Clause::Move(Files { first, more }, to) => {
            format!("{first} を {to} に移動（ほか{more}件）")
        }
        Clause::Trash(trashed) => format!("{}をゴミ箱へ移動", files(trashed)),
        Clause::Create(created) => format!("{}を作成", files(created)),
        Clause::Edit(edited) => format!("{}を編集", files(edited)),
    }
}

fn files(Files { first, more }: &Files) -> String {
    match more {
        0 => format!("{first} "),
        1 => format!("{first} ほか1件"),
        _ => format!("{}個のファイル", more + 1),
    }
}
