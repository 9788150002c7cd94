//! An operation in one line, in the page's language.

use vault::{Intent, Operation, OperationSummary, SummaryClause, SummaryFiles};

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

fn in_japanese(summary: &OperationSummary<'_>) -> String {
    let joined = |clauses: &[SummaryClause]| Vec::from_iter(clauses.iter().map(clause)).join("、");
    match summary {
        OperationSummary::Command(command) => format!("{command} を実行"),
        OperationSummary::Did(clauses) => joined(clauses),
        OperationSummary::Undo(1, clauses) => format!("操作を取り消し（{}）", joined(clauses)),
        OperationSummary::Undo(count, clauses) => {
            format!("{count}件の操作を取り消し（{}）", joined(clauses))
        }
        OperationSummary::Asked(asked, edited) => {
            let edited = files(edited);
            match asked {
                Intent::Replace(old, new) if new.is_empty() => {
                    format!("{edited}から「{old}」を削除")
                }
                Intent::Replace(old, new) => format!("{edited}の「{old}」を「{new}」に置換"),
                Intent::Add(text) => format!("{edited}に「{text}」を追加"),
                Intent::RenameTag(from, to) => format!("{edited}のタグ {from} を {to} に変更"),
                Intent::Property(key, Some(value)) => {
                    format!("{edited}の {key} を「{value}」に設定")
                }
                Intent::Property(key, None) => format!("{edited}のプロパティ {key} を変更"),
                Intent::Section(heading) => format!("{edited}のセクション「{heading}」を編集"),
                Intent::Task => format!("{edited}のタスクを更新"),
                Intent::Restore => format!("{edited}を以前の内容に復元"),
            }
        }
    }
}

fn clause(clause: &SummaryClause) -> String {
    match clause {
        SummaryClause::Move(SummaryFiles { first, more: 0 }, to) => {
            format!("{first} を {to} に移動")
        }
        SummaryClause::Move(SummaryFiles { first, more }, to) => {
            format!("{first} を {to} に移動（ほか{more}件）")
        }
        SummaryClause::Trash(trashed) => format!("{}をゴミ箱へ移動", files(trashed)),
        SummaryClause::Create(created) => format!("{}を作成", files(created)),
        SummaryClause::Edit(edited) => format!("{}を編集", files(edited)),
    }
}

fn files(SummaryFiles { first, more }: &SummaryFiles) -> String {
    match more {
        0 => format!("{first} "),
        1 => format!("{first} ほか1件"),
        _ => format!("{}個のファイル", more + 1),
    }
}
