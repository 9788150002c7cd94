//! What the plugin says to the user, in English and Japanese.

use protocol::Switch;
use protocol::settings::List;

use crate::obsidian::{self, Notice};

/// Shows a message in the corner of Obsidian's window.
pub fn notify(message: &str) {
    Notice::new(&format!("My Bridge: {message}"));
}

/// One phrase in each language.
#[derive(Clone, Copy)]
pub struct Words {
    english: &'static str,
    japanese: &'static str,
}

impl Words {
    const fn new(english: &'static str, japanese: &'static str) -> Words {
        Words { english, japanese }
    }

    /// The phrase in the app's language.
    pub fn local(self) -> &'static str {
        if obsidian::language().starts_with("ja") {
            self.japanese
        } else {
            self.english
        }
    }
}

pub const MOVED_PORT: Words = Words::new(
    "the usual port is taken; now listening on",
    "通常のポートが使用中のため、次のポートで待ち受けます:",
);
pub const NO_PORT: Words = Words::new(
    "no port is free; set `port` in data.json, then reload the plugin",
    "空いているポートがありません。data.json の `port` を設定し、プラグインを再読み込みしてください",
);
pub const STATUS: Words = Words::new("Status", "状態");
pub const LISTENING: Words = Words::new("Listening on", "待ち受け中:");
pub const TOKEN: Words = Words::new("Token", "トークン");
pub const TOKEN_HELP: Words = Words::new(
    "Whoever has it can use this vault. The server reads it by itself.",
    "これを知っていれば保管庫を操作できます。サーバーは自動で読み込みます。",
);
pub const BAD_TOKEN: Words = Words::new(
    "a token needs 16 or more letters, digits, - or _",
    "トークンは英数字、-、_ で 16 文字以上にしてください",
);
pub const COPY: Words = Words::new("Copy", "コピー");
pub const COPIED: Words = Words::new("copied", "コピーしました");
pub const REGENERATE: Words = Words::new("Regenerate", "再生成");
pub const TOKEN_SAVED: Words = Words::new(
    "the new token is saved, and the old one no longer works",
    "新しいトークンを保存しました。以前のトークンは使えません",
);
pub const TEST: Words = Words::new("Test from a terminal", "ターミナルから確認");
pub const SWITCHES: Words = Words::new("What agents may do", "エージェントに許可する操作");
pub const FOLDERS: Words = Words::new("Folders", "フォルダ");
pub const LIST_HELP: Words = Words::new(
    "One path or glob a line.",
    "パスまたは glob を 1 行に 1 つ入力します。",
);
pub const ONE_FILE: Words = Words::new("file", "ファイル");
pub const FILES: Words = Words::new("files", "ファイル");
pub const NO_FILE: Words = Words::new(
    "covers no file; check the spelling, from the vault's root",
    "該当するファイルがありません。保管庫のルートからのパスを確認してください",
);
pub const EVERY_FILE: Words = Words::new("the whole vault", "保管庫全体が対象です");
pub const NO_FILE_FOR: Words = Words::new("none for", "該当なし:");
pub const FOLLOWED: Words = Words::new(
    "your lists now follow",
    "名前の変更を設定のリストに反映しました:",
);
pub const NOT_SAVED: Words = Words::new(
    "this change is not in force, because data.json could not be saved; check the disk and its permissions",
    "data.json を保存できなかったため、この変更は反映されていません。ディスクの空きと権限を確認してください",
);
pub const REQUESTS: Words = Words::new("Latest requests", "最近のリクエスト");
pub const REQUESTS_HELP: Words = Words::new("Kept in memory only.", "メモリ上にのみ保持します。");
pub const REFRESH: Words = Words::new("Refresh", "更新");
pub const REVIEW: Words = Words::new("Review agents' changes", "エージェントの変更を確認");
pub const WAITING: Words = Words::new(
    "a change waits for your approval; in the command palette, run",
    "承認待ちの変更があります。コマンドパレットで次を実行してください:",
);
pub const NOT_INSTALLED: Words = Words::new(
    "the program my-bridge was not found; run `./build.sh install` in its source folder, or put it on PATH and restart Obsidian",
    "プログラム my-bridge が見つかりません。ソースのフォルダで `./build.sh install` を実行するか、PATH に置いて Obsidian を再起動してください",
);
pub const NOT_OPENED: Words = Words::new(
    "the review page could not be opened",
    "確認ページを開けませんでした",
);
pub const TRY_TERMINAL: Words = Words::new(
    "Update my-bridge with `./build.sh install`, or run `my-bridge review` with this vault's folder in a terminal.",
    "`./build.sh install` で my-bridge を更新するか、ターミナルでこの保管庫のフォルダを指定して `my-bridge review` を実行してください。",
);

/// The label of a switch.
pub fn for_switch(switch: Switch) -> Words {
    match switch {
        Switch::Create => Words::new("Create files", "ファイルの作成"),
        Switch::Append => Words::new("Add to the end of notes", "ノート末尾への追記"),
        Switch::Frontmatter => Words::new("Change properties", "プロパティの変更"),
        Switch::Rewrite => Words::new("Edit text and update links", "本文の編集とリンクの更新"),
        Switch::Rename => Words::new("Rename and move", "名前の変更と移動"),
        Switch::Delete => Words::new("Delete to the trash", "ゴミ箱への移動"),
        Switch::Command => Words::new("Run commands", "コマンドの実行"),
    }
}

/// What a switch governs, whichever tool asks for it.
pub fn about_switch(switch: Switch) -> Words {
    match switch {
        Switch::Create => Words::new(
            "Also when undo brings one back.",
            "取り消しによる復元も含みます。",
        ),
        Switch::Append => Words::new("By any tool.", "どのツールによる追記も対象です。"),
        Switch::Frontmatter => Words::new(
            "By any tool, except for links that follow a move.",
            "移動に伴うリンクの更新を除き、どのツールによる変更も対象です。",
        ),
        Switch::Rewrite => Words::new("Also undoing an edit.", "編集の取り消しも含みます。"),
        Switch::Rename => Words::new("Files and folders.", "ファイルとフォルダが対象です。"),
        Switch::Delete => Words::new(
            "Also undoing a new file.",
            "ファイル作成の取り消しも含みます。",
        ),
        Switch::Command => Words::new("Templater too.", "Templater も含みます。"),
    }
}

/// The label of a list.
pub fn for_list(list: List) -> Words {
    match list {
        List::Protected => Words::new("Protected", "保護"),
        List::Hidden => Words::new("Hidden", "非表示"),
        List::Reviewed => Words::new("Reviewed", "承認制"),
    }
}

/// What a list does to the files in it.
pub fn about_list(list: List) -> Words {
    match list {
        List::Protected => Words::new("Readable, but never changed.", "読み取りのみ可能です。"),
        List::Hidden => Words::new("Absent from every answer.", "どの応答にも現れません。"),
        List::Reviewed => Words::new(
            "Changes wait for your approval.",
            "変更は承認するまで保留されます。",
        ),
    }
}
