//! What well-known programs do with their arguments.

use std::path::Path;

use vault::Access;

/// Programs whose arguments are not files.
const PRINTERS: &str = "echo printf pwd true false : sleep whoami basename dirname tr seq which";
const READERS: &str = "cat head tail wc nl stat cut sort uniq cmp tac rev od md5sum sha256sum \
    shasum realpath readlink date test";
const GREPS: &str = "grep egrep fgrep";
/// Programs that walk whole folders, and have too many options to be analysed fully.
const WALKERS: &str = "ag ack ugrep fd fdfind tree du diff tar zip 7z rsync scp ln get-childitem \
    gci dir select-string sls findstr copy-item";
/// Without a path, these start in the working folder.
const WALKERS_FROM_HERE: &str = "ag ack ugrep fd fdfind tree du get-childitem gci";
const REMOVERS: &str = "rm rmdir unlink";
const OTHER_REMOVERS: &str = "shred trash remove-item del";
const WRITERS: &str = "touch mkdir tee";
const OTHER_WRITERS: &str = "truncate set-content add-content out-file new-item";

/// Prefixes of the options that make a program run another, or read its files from a list.
const UNSAFE_OPTIONS: &str = "--pre --hostname-bin --files0 --compress --co= -files0 -exec -ok \
    -fprint -fls -delete";

/// What one simple command does.
#[derive(Default)]
pub struct CommandEffect {
    /// Paths as they were typed.
    pub uses: Vec<(String, Access)>,
    pub moves: Vec<(String, String)>,
    /// Whether `uses` is all that it does.
    pub is_known: bool,
}

/// The words of one command after its program, with globs expanded.
pub struct CommandArguments<'a> {
    pub words: &'a [String],
    pub folder: &'a Path,
    pub is_piped: bool,
}

pub fn is_among(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}

pub fn effect(program: &str, arguments: &CommandArguments<'_>) -> CommandEffect {
    let is = |names| is_among(names, program);
    let each = |access| CommandEffect::known(arguments.operands(), access);

    let mut effect = match program {
        _ if is(PRINTERS) => return CommandEffect::known([], Access::Read),
        "sort" if arguments.has('o', "--o") => each(Access::Write).unknown(),
        "uniq" if arguments.operands().len() > 1 => each(Access::Read).unknown(),
        _ if is(READERS) => each(Access::Read),
        _ if is(GREPS) => {
            let recurses = ["--rec", "--der", "--di"].map(|long| arguments.has('r', long));
            let recurses = recurses.contains(&true) || arguments.has_short("Rd");
            search(arguments, "rRniIlLcwvxoHhsqFEPGaz", recurses)
        }
        "rg" => {
            let reads_input = arguments.is_piped && !arguments.has_word("--files");
            search(arguments, "niIlLcwvxoHsqFPSuUNa", !reads_input)
        }
        "ls" if arguments.has('R', "--rec") => listing(arguments.operands(), Access::Search),
        "ls" => listing(arguments.operands(), Access::List),
        "find" => find(arguments),
        "sed" => sed(arguments),
        "perl" if arguments.has_short("i") => in_place(arguments).unknown(),
        "mv" => transfer(arguments, Access::MoveFrom, Access::MoveTo),
        "cp" => transfer(arguments, Access::Search, Access::Write),
        "move-item" => transfer(arguments, Access::MoveFrom, Access::MoveTo).unknown(),
        "tee" if arguments.has('a', "--a") => each(Access::Append),
        _ if is(REMOVERS) => each(Access::Remove),
        _ if is(OTHER_REMOVERS) => each(Access::Remove).unknown(),
        _ if is(WRITERS) => each(Access::Write),
        _ if is(OTHER_WRITERS) => each(Access::Write).unknown(),
        _ if is(WALKERS_FROM_HERE) => listing(arguments.existing(), Access::Search).unknown(),
        _ if is(WALKERS) => each(Access::Search).unknown(),
        _ => each(Access::Read).unknown(),
    };

    for option in arguments.options() {
        let mut unsafe_options = UNSAFE_OPTIONS.split_whitespace();
        // GNU programs accept any unambiguous prefix of a long option.
        let is_cut_short = option.starts_with("--fil") && !is(GREPS) && program != "rg";
        if is_cut_short || unsafe_options.any(|start| option.starts_with(start)) {
            effect.is_known = false;
        }
        effect.add(attached_values(option), Access::Read);
    }
    effect
}

/// What may be a file in `--file=A` or `-nfA`.
fn attached_values(option: &str) -> Vec<&str> {
    if option.starts_with("--") {
        return Vec::from_iter(option.split_once('=').map(|(_, value)| value));
    }
    let letters = option[1..].bytes().take_while(u8::is_ascii_alphabetic);
    let starts = (2..=letters.take(8).count() + 1).filter(|&at| at < option.len());
    let values = starts.map(|at| &option[at..]);
    values.filter(|it| it.contains(['/', '.'])).collect()
}

impl CommandEffect {
    fn known<'a>(paths: impl IntoIterator<Item = &'a str>, access: Access) -> CommandEffect {
        let mut effect = CommandEffect {
            is_known: true,
            ..CommandEffect::default()
        };
        effect.add(paths, access);
        effect
    }

    fn add<'a>(&mut self, paths: impl IntoIterator<Item = &'a str>, access: Access) {
        let uses = paths.into_iter().map(|path| (path.to_owned(), access));
        self.uses.extend(uses);
    }

    fn unknown(self) -> CommandEffect {
        CommandEffect {
            is_known: false,
            ..self
        }
    }
}

fn is_option(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
}

impl CommandArguments<'_> {
    fn options(&self) -> impl Iterator<Item = &str> {
        let words = self.words.iter().map(String::as_str);
        words
            .take_while(|&it| it != "--")
            .filter(|it| is_option(it))
    }

    /// The operands, including the values of options, which cannot be told apart from them.
    fn operands(&self) -> Vec<&str> {
        let mut words = self.words.iter().map(String::as_str);
        let before_end = words.by_ref().take_while(|&word| word != "--");
        let mut operands: Vec<&str> = before_end.filter(|word| !is_option(word)).collect();
        operands.extend(words);
        operands.retain(|&word| word != "-" && !word.is_empty());
        operands
    }

    fn existing(&self) -> Vec<&str> {
        let mut operands = self.operands();
        operands.retain(|word| self.folder.join(word).exists());
        operands
    }

    fn has_word(&self, word: &str) -> bool {
        self.options().any(|option| option == word)
    }

    fn has_short(&self, letters: &str) -> bool {
        let mut short = self.options().filter(|option| !option.starts_with("--"));
        short.any(|option| option.contains(|letter| letters.contains(letter)))
    }

    fn has(&self, letter: char, long_start: &str) -> bool {
        self.has_short(&letter.to_string()) || self.options().any(|it| it.starts_with(long_start))
    }

    /// The operands that cannot be the value of an option. `switches` are the letters that take none.
    fn sure_operands(&self, switches: &str) -> Vec<&str> {
        let takes_value = |word: &str| match word.strip_prefix("--") {
            Some(long) => !long.is_empty() && !long.contains('=') && long != "files",
            None => {
                let is_complete = word.ends_with(|last: char| last.is_ascii_digit());
                is_option(word)
                    && !is_complete
                    && !word[1..].chars().all(|it| switches.contains(it))
            }
        };

        let mut operands = Vec::new();
        let mut is_value = false;
        for word in self.words {
            if !is_value && !is_option(word) {
                operands.push(word.as_str());
            }
            is_value = takes_value(word);
        }
        operands
    }
}

fn listing(mut folders: Vec<&str>, access: Access) -> CommandEffect {
    if folders.is_empty() {
        folders.push(".");
    }
    CommandEffect::known(folders, access)
}

/// `grep` and `rg`, whose first operand is the pattern unless an option gives that.
fn search(arguments: &CommandArguments<'_>, switches: &str, starts_here: bool) -> CommandEffect {
    let (all, sure) = (arguments.operands(), arguments.sure_operands(switches));
    let has_pattern = !arguments.has_short("ef")
        && !arguments.options().any(|option| {
            option.starts_with("--reg") || option == "--files" || option.starts_with("--file=")
        });

    // Where an option may have taken the first operand, no word is sure to be the pattern.
    let is_pattern_first = has_pattern && !sure.is_empty() && all.first() == sure.first();
    let is_pattern_first = is_pattern_first && !arguments.has_word("--file");
    let paths = all.iter().copied().skip(usize::from(is_pattern_first));

    let mut effect = CommandEffect::known(paths, Access::Search);
    if starts_here && sure.len() <= usize::from(has_pattern) {
        effect.add(["."], Access::Search);
    }
    effect
}

fn find(arguments: &CommandArguments<'_>) -> CommandEffect {
    let words = arguments.words.iter().map(String::as_str);
    let words = words.skip_while(|word| is_among("-H -L -P -E", word));
    let starts: Vec<&str> = words
        .take_while(|word| !word.starts_with(['-', '(', '!']))
        .collect();

    let mut effect = listing(starts.clone(), Access::Search);
    if arguments.has_word("-delete") {
        effect.add(starts, Access::Write);
    }
    effect
}

/// A script of sed can read, write and run anything, so only the two commonest are known.
fn sed(arguments: &CommandArguments<'_>) -> CommandEffect {
    let operands = arguments.operands();
    let Some((script, files)) = operands.split_first() else {
        return CommandEffect::default();
    };

    let picks_lines = script.chars().all(|it| "0123456789,$;pdq ".contains(it));
    let replaces = match script.split('/').collect::<Vec<_>>()[..] {
        ["s", _, _, flags] => flags.chars().all(|it| "gipI".contains(it)),
        _ => false,
    };
    let is_simple = picks_lines || (replaces && !script.contains(['\\', '[', '\n']));
    let has_simple_options = arguments.options().all(|it| is_among("-n -i -E -r", it));

    let edits = arguments.has('i', "--i");
    match (is_simple && has_simple_options, edits) {
        (true, true) => CommandEffect::known(files.iter().copied(), Access::Write),
        (true, false) => CommandEffect::known(files.iter().copied(), Access::Read),
        (false, true) => in_place(arguments).unknown(),
        (false, false) => CommandEffect::known(operands, Access::Read).unknown(),
    }
}

fn in_place(arguments: &CommandArguments<'_>) -> CommandEffect {
    CommandEffect::known(arguments.existing(), Access::Write)
}

/// `mv` and `cp`, whose last operand is a new name or a folder to put the others in.
fn transfer(arguments: &CommandArguments<'_>, from: Access, to: Access) -> CommandEffect {
    let mut sources = arguments.operands();
    let target = match arguments.has_word("-t") && !sources.is_empty() {
        true => Some(sources.remove(0)),
        false => sources.pop(),
    };
    let Some(target) = target else {
        return CommandEffect::default();
    };

    let mut effect = CommandEffect::known(sources.iter().copied(), from);
    let is_into = arguments.folder.join(target).is_dir();
    for source in sources {
        let name = Path::new(source).file_name().filter(|_| is_into);
        let name = name.unwrap_or_default().to_string_lossy();
        let place = match name.is_empty() {
            true => target.to_owned(),
            false => format!("{target}/{name}"),
        };

        if from == Access::MoveFrom {
            effect.moves.push((source.to_owned(), place.clone()));
        }

        // A folder that is copied over another may overwrite all that is in it.
        let merges = source.ends_with('.') || arguments.folder.join(&place).is_dir();
        effect.add([place.as_str()], if merges { Access::Remove } else { to });
    }

    // Other options make links, or change which operand is the target.
    let is_usual = |option: &str| option[1..].chars().all(|it| "finvrRpa".contains(it));
    effect.is_known = arguments.options().all(is_usual);
    effect
}
