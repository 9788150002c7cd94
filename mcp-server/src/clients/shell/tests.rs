mod programs;
mod syntax;

use std::fs;

use super::*;

/// What `line` does in a folder with `A.md`, `B c.md` and `[x] Dir/N.md`, and `?` if it is opaque.
fn read(line: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let root = resolved(folder.path());
    fs::create_dir(root.join("[x] Dir")).unwrap();
    for name in ["A.md", "B c.md", "[x] Dir/N.md"] {
        fs::write(root.join(name), "").unwrap();
    }

    let accesses = accesses(line, Dialect::Posix, &root, std::slice::from_ref(&root));
    let mut parts = Vec::new();
    for (path, access) in &accesses.uses {
        let name = path.strip_prefix(&root).unwrap_or(path).to_string_lossy();
        let part = format!("{access:?} {}", name.replace('\\', "/"));
        if !parts.contains(&part) {
            parts.push(part);
        }
    }
    parts.extend(accesses.is_opaque.then(|| "?".to_owned()));
    parts.join(",")
}

#[track_caller]
fn assert_reads(rows: &[(&str, &str)]) {
    for (line, expected) in rows {
        assert_eq!(read(line), *expected, "{line}");
    }
}

#[test]
fn simple_commands_name_their_files() {
    assert_reads(&[
        ("cat A.md 'B c.md'|wc -l", "Read A.md,Read B c.md"),
        (r#"cat B\ c.md "日"記 # Diary"#, "Read B c.md,Read 日記"),
        ("echo A.md >>N.md 2>&1 <A.md", "Append N.md,Read A.md"),
        ("echo a&>N.md", "Write N.md"),
        ("cat >N.md <<'E'\nit's $(x)\nE\nls", "Write N.md,List "),
        ("echo '[x] Dir'/*", "Read [x] Dir/N.md"),
        ("grep -n Diary A.md", "Search A.md"),
        ("grep -rn 'a$' -A2", "Search "),
        ("rg tea -g A.md", "Search A.md,Search "),
        ("cat A.md | rg tea", "Read A.md"),
        ("grep -fD/x A.md", "Search A.md,Read D/x,Read /x"),
        ("sed -n 1,5p A.md", "Read A.md"),
        ("sed -i s/a/b/g A.md", "Write A.md"),
        ("mv A.md '[x] Dir'", "MoveFrom A.md,MoveTo [x] Dir/A.md"),
        ("cd D && rm -r -- -x", "Read D,Remove D/-x"),
        ("cd D; rm x", "Read D,Remove x,Remove D/x"),
        ("sudo sh -c 'rm A.md'", "Remove A.md,Read rm A.md,?"),
    ]);
}

#[test]
fn whatever_the_shell_or_a_program_would_compute_is_opaque() {
    for line in [
        "cat $X",
        "cat \"$(echo D)\"",
        "cat `echo D`",
        "cat {A,D}.md",
        "cat $'\\x44'",
        "cat <(ls)",
        "cat 'open",
        "cat **/*.md",
        "cat <<E\n$(ls)\nE",
        "./cat A.md",
        "X=1 cat A.md",
        "echo D | xargs cat",
        "sed 'r D' A.md",
        "sed s/a/b/e A.md",
        "rg --pre=sh a A.md",
        "wc --files0-from=A.md",
        "find A.md -exec cat D ';'",
        "cp -s D E",
        "cd -",
        "sh",
    ] {
        assert!(read(line).ends_with('?'), "{line}");
    }
}

#[test]
fn no_line_panics() {
    let pieces = "' \" \\ $HOME ~ << < >& | & ( 日 - * \n cd mv sed grep -é .".split(' ');
    let pieces: Vec<&str> = pieces.chain([" "]).collect();

    for a in &pieces {
        for b in &pieces {
            for c in &pieces {
                let line = format!("{a}{b}{c}\n{a} {b} {c}");
                let accesses = accesses(&line, Dialect::Posix, Path::new("/nowhere"), &[]);
                assert!(!accesses.folders.is_empty());
            }
        }
    }
}
