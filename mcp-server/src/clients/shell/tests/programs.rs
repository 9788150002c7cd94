//! What each known program does with its words.

use super::assert_reads;

#[test]
#[rustfmt::skip]
fn each_family_of_programs_has_its_own_access() {
    assert_reads(&[
        ("printf A.md", ""),
        ("head -n A.md - ''", "Read A.md"),
        ("sort A.md", "Read A.md"),
        ("sort -o N.md", "Write N.md,?"),
        ("sort --output N.md", "Write N.md,?"),
        ("uniq", ""),
        ("uniq A.md", "Read A.md"),
        ("uniq A.md N.md", "Read A.md,Read N.md,?"),
        ("ls -l D", "List D"),
        ("ls -lR D", "Search D"),
        ("ls --recursive", "Search "),
        ("ls --Reverse", "List "),
        ("tee N.md", "Write N.md"),
        ("tee -a N.md", "Append N.md"),
        ("tee --append N.md", "Append N.md"),
        ("mkdir -p D", "Write D"),
        ("truncate A.md", "Write A.md,?"),
        ("unlink A.md", "Remove A.md"),
        ("shred A.md", "Remove A.md,?"),
        ("perl -pi -e s/a/b/ A.md", "Write A.md,?"),
        ("perl A.md", "Read A.md,?"),
        ("fd tea", "Search ,?"),
        ("fd tea A.md", "Search A.md,?"),
        ("tar cf N.tar D", "Search cf,Search N.tar,Search D,?"),
        ("python3 A.md", "Read A.md,?"),
        ("git rm A.md", "Remove A.md,?"),
        ("git add A.md", "Read add,Read A.md,?"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_search_tells_its_pattern_from_its_paths() {
    assert_reads(&[
        ("grep tea", ""),
        ("grep -r tea", "Search "),
        ("grep -R tea", "Search "),
        ("grep --recursive tea", "Search tea,Search "),
        ("grep -r tea D", "Search D"),
        ("grep -r -- tea D", "Search D"),
        ("grep -r -A2 tea D", "Search D"),
        ("grep -r -A 2 tea", "Search 2,Search tea,Search "),
        ("grep -r --color=never tea D", "Search D,Read never"),
        ("grep -r --include x tea", "Search x,Search tea,Search "),
        ("grep -e tea A.md", "Search tea,Search A.md"),
        ("grep -r -e tea D", "Search tea,Search D"),
        ("grep --regexp=tea A.md", "Search A.md,Read tea"),
        ("grep --file=P A.md", "Search A.md,Read P"),
        ("grep A.md --file P", "Search A.md,Search P"),
        ("grep --files-with-matches=x tea A.md", "Search A.md,Read x"),
        ("rg tea", "Search "),
        ("rg tea D", "Search D"),
        ("rg --files", "Search "),
        ("rg --files D", "Search D"),
        ("echo | rg --files", "Search "),
        ("echo |& rg tea", ""),
        ("echo || rg tea", "Search "),
        ("find", "Search "),
        ("find -L D E -name x", "Search D,Search E"),
        ("find D '!' -name x", "Search D"),
    ]);
}

#[test]
#[rustfmt::skip]
fn sed_is_known_only_where_it_picks_lines_or_replaces_plain_text() {
    assert_reads(&[
        ("sed -E s/a/b/ A.md", "Read A.md"),
        ("sed -i 2d A.md N.md", "Write A.md,Write N.md"),
        ("sed 's/[/]/' A.md", "Read s/[/],Read A.md,?"),
        ("sed -s 2d A.md", "Read 2d,Read A.md,?"),
        ("sed --in-place 2d A.md", "Write A.md,?"),
        ("sed -i 'w N.md' A.md", "Write A.md,?"),
        ("sed", "?"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_copy_or_move_names_the_place_that_it_fills() {
    assert_reads(&[
        ("mv -f A.md N.md", "MoveFrom A.md,MoveTo N.md"),
        ("mv -t '[x] Dir' A.md", "MoveFrom A.md,MoveTo [x] Dir/A.md,?"),
        ("mv -t", "?"),
        ("move-item A.md N.md", "MoveFrom A.md,MoveTo N.md,?"),
        ("cp A.md N.md", "Search A.md,Write N.md"),
        ("cp A.md 'B c.md' '[x] Dir'", "Search A.md,Search B c.md,Write [x] Dir/A.md,Write [x] Dir/B c.md"),
        // These may overwrite all that is in the folder.
        ("cp -r D/. E", "Search D,Remove E"),
        ("cp -r 'D/[x] Dir' .", "Search D/[x] Dir,Remove [x] Dir"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_file_that_is_attached_to_an_option_counts_as_read() {
    assert_reads(&[
        ("date --reference=A.md", "Read A.md"),
        ("date -rA.md", "Read A.md,Read .md"),
        ("date -r.x", "Read .x"),
        ("date -u", ""),
        ("date -1.x", ""),
        ("date --fil=A.md", "Read A.md,?"),
    ]);
}
