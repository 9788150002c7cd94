//! Quotes, redirections, globs and changes of folder, whatever the program.

use super::*;

fn reach_of(line: &str, dialect: Dialect) -> FileAccesses {
    accesses(line, dialect, Path::new("/nowhere"), &[])
}

#[test]
#[rustfmt::skip]
fn words_are_cut_as_the_shell_cuts_them() {
    assert_reads(&[
        ("cat A\\\n.md", "Read A.md"),
        ("cat A#B #C\ncat D", "Read A#B,Read D"),
        ("cat\tA&cat B", "Read A,Read B"),
        ("cat A~ A=B A~/B", "Read A~,Read A=B,Read A~/B"),
        ("cat ~ann", "Read ~ann,?"),
        ("cat =ls", "Read =ls,?"),
        ("cat '$X' \"\\$Y\" \"Z$\"", "Read $X,Read $Y,Read Z$"),
        ("cat \"`x`\"", "Read `x`,?"),
        (r#"cat "a\"b" c"#, "Read a\"b,Read c"),
        (r"cat 'a\' b", "Read a/,Read b"),
        ("(cat A)", "Read A,?"),
        ("cat $PWD/A", "Read A,?"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_redirection_names_a_file_only_where_it_opens_one() {
    assert_reads(&[
        (">N", "Write N"),
        ("cat A 2>N", "Write N,Read A"),
        ("cat '2'>N", "Write N,Read 2"),
        ("cat A &>N B", "Write N,Read A,Read B"),
        ("echo >|N <>M", "Write N,Write M"),
        ("echo >&N", "Write N"),
        ("echo >&2 >&-", ""),
        ("cat <<<A", ""),
        ("cat >", "?"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_here_document_is_text_up_to_its_last_line() {
    assert_reads(&[
        ("cat <<E\nrm A\nE\nrm B", "Remove B"),
        ("cat <<E; rm A\nrm B\nE", "Remove A"),
        ("cat <<E <<F\nF\nE\nrm A\nF\nrm B", "Remove B"),
        ("cat <<'E'\na\\\nE", ""),
        ("cat <<E\na\\\nE", "?"),
        ("cat <<-E\n\tE\nrm B", "Remove B,?"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_glob_reaches_the_files_that_it_matches() {
    assert_reads(&[
        ("rm ?.md", "Read A.md,Remove A.md"),
        ("rm [A]*", "Read A.md,Remove A.md"),
        ("echo >A*", "Read A.md,Write A.md"),
        ("rm '*.md'", "Remove *.md"),
        ("rm *.pdf", "Remove *.pdf"),
        ("rm '[x] Dir'/[^a]*", "Search ,Remove [x] Dir/[^a]*,?"),
    ]);
}

#[cfg(unix)]
#[test]
fn a_glob_matches_a_dot_name_only_if_it_asks_for_one() {
    let folder = tempfile::tempdir().unwrap();
    let root = resolved(folder.path());
    fs::create_dir(root.join("D")).unwrap();
    for name in [".a.md", "b.md", "D/.c.md"] {
        fs::write(root.join(name), "").unwrap();
    }
    let matched = |glob: &str, watched: &Path| {
        let line = format!("echo {glob}");
        let uses = accesses(&line, Dialect::Posix, &root, &[watched.to_owned()]).uses;
        uses.into_iter().map(|(path, _)| path).collect::<Vec<_>>()
    };

    for (glob, name) in [("*.md", "b.md"), (".*.md", ".a.md"), ("D/.*.md", "D/.c.md")] {
        assert_eq!(matched(glob, &root), [root.join(name)], "{glob}");
    }
    // Far from every vault, the disk is not searched.
    assert!(matched("*.md", Path::new("/nowhere")).is_empty());
}

#[test]
#[rustfmt::skip]
fn a_command_is_judged_in_each_folder_that_it_may_run_in() {
    assert_reads(&[
        ("cd D && echo && rm x", "Read D,Remove D/x"),
        ("cd D && echo | rm x", "Read D,Remove D/x"),
        ("cd D && echo; rm x", "Read D,Remove x,Remove D/x"),
        ("cd D && echo || rm x", "Read D,Remove x,Remove D/x"),
        ("echo || cd D && rm x", "Read D,Remove x,Remove D/x"),
        ("echo | cd D && rm x", "Read D,Remove x,Remove D/x"),
        ("cd D | rm x", "Read D,Remove x,Remove D/x"),
        ("cd D E", "Read E,?"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_program_is_found_behind_its_wrappers_and_its_path() {
    assert_reads(&[
        ("/usr/bin/rm A", "Remove A"),
        ("/opt/RM.exe A", "Remove A,?"),
        ("sudo -n timeout 5 rm A", "Remove A,?"),
        ("X=/a rm A", "Remove A,?"),
        ("a/b=c A", "Read A,?"),
        ("bash -lc 'rm A'", "Remove A,Read rm A,?"),
        ("bash -x 'rm A'", "Read rm A,?"),
        ("python3 -c 'rm A'", "Read rm A,?"),
    ]);
}

#[cfg(unix)]
#[test]
fn each_spelling_of_the_home_folder_is_understood() {
    let home = dirs::home_dir().unwrap();
    for (line, inside) in [
        ("cat ~/A", "A"),
        ("cat $HOME/A", "A"),
        ("cat ${HOME}/A", "A"),
        ("cat \"$HOME/A\"", "A"),
        ("cat \"$HOME\"/A", "A"),
        ("cat ~", ""),
        ("cd", ""),
    ] {
        let accesses = reach_of(line, Dialect::Posix);
        assert_eq!(accesses.uses, [(home.join(inside), Access::Read)], "{line}");
        assert!(!accesses.is_opaque, "{line}");
    }
}

#[test]
fn a_folder_of_one_letter_is_a_drive_only_on_windows() {
    let expected = if cfg!(windows) { "c:/A" } else { "/c/A" };
    let reach = reach_of("cat /c/A", Dialect::Posix);

    assert_eq!(reach.uses, [(expected.into(), Access::Read)]);
}

#[test]
fn only_a_move_is_listed_among_the_moves() {
    let [from, to] = ["A", "B"].map(|name| Path::new("/nowhere").join(name));

    assert_eq!(reach_of("mv A B", Dialect::Posix).moves, [(from, to)]);
    assert!(reach_of("cp A B", Dialect::Posix).moves.is_empty());
}

#[test]
fn powershell_has_its_paths_read_and_is_always_opaque() {
    let accesses = reach_of(r"cat D\A", Dialect::PowerShell);

    assert_eq!(accesses.uses, [("/nowhere/D/A".into(), Access::Read)]);
    assert!(accesses.is_opaque);
}

#[test]
fn the_owners_subcommands_are_noticed_only_after_our_own_program() {
    for (line, expected) in [
        ("my-bridge V undo; my-bridge V doctor", Some("undo")),
        ("my-bridge V doctor", None),
        ("jj undo", None),
    ] {
        let noticed = reach_of(line, Dialect::Posix).owners_subcommand;
        assert_eq!(noticed.as_deref(), expected, "{line}");
    }
}

#[test]
fn a_line_is_followed_up_to_each_limit_and_is_opaque_past_it() {
    let removes = |accesses: &FileAccesses| accesses.uses.iter().any(|it| it.1 == Access::Remove);
    let nested = |depth| {
        let wrap = |line: String, _| format!("sh -c {}", shlex::try_quote(&line).unwrap());
        (0..depth).fold("rm x".to_owned(), wrap)
    };
    let through_folders = |count: usize| "cd D && ".repeat(count - 1) + "rm x";

    assert!(removes(&reach_of(&nested(MAX_NESTING), Dialect::Posix)));
    let too_deep = reach_of(&nested(MAX_NESTING + 1), Dialect::Posix);
    assert!(!removes(&too_deep) && too_deep.is_opaque);

    let most = reach_of(&through_folders(MAX_FOLDERS), Dialect::Posix);
    assert!(removes(&most) && !most.is_opaque);
    for count in [MAX_FOLDERS + 1, MAX_FOLDERS + 2] {
        let too_many = reach_of(&through_folders(count), Dialect::Posix);
        assert!(!removes(&too_many) && too_many.is_opaque);
    }
}
