//! The words of English and Japanese that only hold a sentence together.

/// Articles, pronouns, prepositions, auxiliaries, and what is left of contractions.
const FUNCTION_WORDS: &str = "a about am an and any are as at be been being but by can could d did \
    didn do does doesn don for from had has have he her him his how i if in into is isn it its ll m \
    me might must my not of on or our re s shall she should so some t than that the their them then \
    there these they this those to us ve was we were what when where which while who whom whose why \
    will with would you your across all also between each every just other through very way within without";
const QUESTION_OPENERS: &str =
    "how what when where which who whom whose why is are was were do does did can could should";
/// A sentence without a question's form has at least this many words, and this many function words.
const SENTENCE_WORDS: usize = 6;
const SENTENCE_FUNCTION_WORDS: usize = 3;

/// Particles, auxiliaries and question words, as they are written in hiragana.
const JAPANESE_FUNCTION_WORDS: &str = "は が を に で と も へ や の か な ね よ から まで より って について として \
    です ます ません ました でしょう だ だっ た たい て いる いた ある あり あっ する し したら すれば され れる でき できる ない \
    いい よい ば こと もの とき ため よう どう どの どこ どれ どんな どちら いつ だれ なぜ なに なん やって この その これ それ ください っけ";
/// Question words with kanji, which are removed wherever they stand.
const JAPANESE_ASKING: [&str; 6] = ["教えて", "知りたい", "下さい", "何", "誰", "私の"];

/// No stem joins the forms of these verbs. Those of three letters start too many other words.
const IRREGULAR_VERBS: &str = "begin began begun, break broke broken, bring brought, build built, buy bought, \
    catch caught, choose chose, come came, draw drew, drive drove, feel felt, find found, fly flew, \
    forget forgot, give gave, go went, grow grew, hold held, keep kept, know knew, leave left, lose lost, \
    make made, pay paid, say said, sell sold, send sent, sing sang, sleep slept, speak spoke, spend spent, \
    swim swam, take took, teach taught, tell told, think thought, wear wore, write wrote written";
const SHORTEST_FORM: usize = 4;

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

pub(crate) fn is_function_word(word: &str) -> bool {
    is_among(word, FUNCTION_WORDS)
}

/// The forms of `word` that do not start with its stem, if it is a verb.
pub(crate) fn other_forms(word: &str) -> Vec<String> {
    let irregular = IRREGULAR_VERBS
        .split(", ")
        .find(|forms| is_among(word, forms));
    let others = irregular
        .unwrap_or_default()
        .split(' ')
        .filter(|&form| form != word && form.len() >= SHORTEST_FORM);

    // As `bake` and `baking`. A longer word loses its `e` to the stem anyway.
    let has_silent_e =
        word.is_ascii() && (SHORTEST_FORM..=6).contains(&word.len()) && !is_function_word(word);
    let participle = word
        .strip_suffix('e')
        .filter(|_| has_silent_e)
        .map(|start| format!("{start}ing"));
    others.map(str::to_owned).chain(participle).collect()
}

/// Whether `folded` is a question or a sentence, and not a few keywords.
pub(crate) fn is_sentence(folded: &str) -> bool {
    let words: Vec<&str> = folded
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let is_grammar = |word: &&&str| is_function_word(word) || grammar_start(word) == Some(0);
    let function_words = words.iter().filter(is_grammar).count();
    if function_words == words.len() {
        return false;
    }

    let ends_as_question =
        folded.trim_end().ends_with('?') && (function_words > 0 || folded.contains(is_hiragana));
    let starts_as_question =
        words.len() > 3 && function_words > 1 && is_among(words[0], QUESTION_OPENERS);
    let is_long = words.len() >= SENTENCE_WORDS && function_words >= SENTENCE_FUNCTION_WORDS;
    ends_as_question || starts_as_question || is_long
}

/// `folded` with a space in place of each piece of Japanese grammar.
///
/// Grammar follows a word, so it is cut from the end of each run of hiragana. A word can end as a
/// particle does, so one or two characters go only if they are the whole run.
pub(crate) fn without_japanese_grammar(folded: &str) -> String {
    let asked = JAPANESE_ASKING
        .iter()
        .fold(folded.replace('を', " "), |text, word| {
            text.replace(word, " ")
        });
    let chars: Vec<char> = asked.chars().collect();

    let runs = chars
        .chunk_by(|&a, &b| is_hiragana(a) == is_hiragana(b))
        .map(String::from_iter);
    runs.map(|run| match grammar_start(&run) {
        Some(at) if at == 0 || run[at..].chars().count() > 2 => format!("{} ", &run[..at]),
        _ => run,
    })
    .collect()
}

/// Where the longest end of `run` starts that can be cut into function words.
fn grammar_start(run: &str) -> Option<usize> {
    if !run.ends_with(is_hiragana) {
        return None;
    }

    let mut starts = vec![run.len()];
    for (at, _) in run.char_indices().rev() {
        let leads_on = |word: &str| {
            run[at..].starts_with(word) && starts.iter().rev().any(|&next| next == at + word.len())
        };
        if JAPANESE_FUNCTION_WORDS.split(' ').any(leads_on) {
            starts.push(at);
        }
    }
    starts.pop().filter(|&at| at < run.len())
}

pub(crate) fn is_hiragana(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{309f}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keywords_are_no_sentence() {
        for sentence in [
            "how do i prune roses",
            "roses in may?",
            "剪定はいつ?",
            "notes from the call i had with ann",
        ] {
            assert!(is_sentence(sentence), "{sentence}");
        }
        for keywords in [
            "prune roses winter",
            "state of the art",
            "how to prune",
            "what is it?",
            "薔薇の剪定",
            "colou?",
        ] {
            assert!(!is_sentence(keywords), "{keywords}");
        }
    }

    #[test]
    fn japanese_grammar_goes_and_words_in_hiragana_stay() {
        let words = without_japanese_grammar(
            "薔薇をはさみで切るにはどうすればいいですか、土の名前は何ですか",
        );
        assert_eq!(
            words.split_whitespace().collect::<Vec<_>>(),
            ["薔薇", "はさみで切る", "、土", "名前"]
        );
    }
}
