//! Finding each line of an old text in a new one, wherever its section or list item has moved.
//!
//! Two lines pair only if their parents do. Among siblings, a line that no other resembles pairs
//! wherever it stands. The others, such as `Paid: no` under each of several names, pair only by
//! following a line that has paired. What is left in doubt stays unpaired.

use std::collections::{HashMap, HashSet};

use super::outline::{LineRole, Outline, TOP, are_versions, extends};

/// Which lines of two texts are the same lines. A paired line may have been ticked or edited.
pub(super) struct Pairing {
    new_of: Vec<Option<usize>>,
    old_of: Vec<Option<usize>>,
    /// A heading that only the new text has, above all else. It moves nothing to another section.
    pub title: Option<usize>,
}

impl Pairing {
    pub fn new(old: &Outline<'_>, new: &Outline<'_>) -> Pairing {
        let mut pairing = Pairing {
            new_of: vec![None; old.end()],
            old_of: vec![None; new.end()],
            title: added_title(old, new),
        };
        pairing.pair(TOP, TOP);

        // Parents come before their children, so each has paired by the time that it is reached.
        for parent in (TOP..old.end()).filter(|&line| old.has_children(line)) {
            let Some(new_parent) = pairing.new_of(parent) else {
                continue;
            };
            let mut new_children = new.children(new_parent);
            if let Some(title) = pairing.title.filter(|_| parent == TOP) {
                new_children.pop();
                new_children.extend(new.children(title));
            }

            Family {
                old: Siblings::new(old, old.children(parent)),
                new: Siblings::new(new, new_children),
            }
            .pair(&mut pairing);
        }
        pairing.pair_blanks(old, new);
        pairing
    }

    pub fn new_of(&self, old: usize) -> Option<usize> {
        *self.new_of.get(old)?
    }

    pub fn old_of(&self, new: usize) -> Option<usize> {
        *self.old_of.get(new)?
    }

    fn pair(&mut self, old: usize, new: usize) {
        self.new_of[old] = Some(new);
        self.old_of[new] = Some(old);
    }

    fn are_free(&self, old: usize, new: usize) -> bool {
        self.new_of(old).is_none() && self.old_of(new).is_none()
    }

    /// A blank line goes with the line above it, or else with the one below.
    fn pair_blanks(&mut self, old: &Outline<'_>, new: &Outline<'_>) {
        let downwards = (1..old.end()).map(|line| (line, line - 1, 1));
        let upwards = (1..old.end()).rev().map(|line| (line, line + 1, -1));

        for (line, neighbour, step) in downwards.chain(upwards) {
            if old[line].is_blank()
                && let Some(beside) = self.new_of(neighbour)
                && let Some(candidate) = beside.checked_add_signed(step)
                && new.get(candidate).is_some_and(|found| found.is_blank())
                && self.are_free(line, candidate)
            {
                self.pair(line, candidate);
            }
        }
    }
}

fn added_title(old: &Outline<'_>, new: &Outline<'_>) -> Option<usize> {
    let first = new.filled_from(new.body);
    let title = new
        .get(first)
        .filter(|line| line.role == LineRole::Heading)?;
    let has_rival = (old.body..old.end())
        .any(|line| old[line].role == LineRole::Heading && old[line].rank <= title.rank);

    (title.end == new[TOP].end && !has_rival).then_some(first)
}

/// Where the siblings with some label or key stand among all of them.
#[derive(Clone, Copy)]
struct Tally {
    count: usize,
    first: usize,
    last: usize,
}

impl Tally {
    fn of<'a>(names: impl Iterator<Item = &'a str>) -> HashMap<&'a str, Tally> {
        let mut tallies = HashMap::new();
        for (place, name) in names.enumerate() {
            let tally = tallies.entry(name).or_insert(Tally {
                count: 0,
                first: place,
                last: place,
            });
            tally.count += 1;
            tally.last = place;
        }
        tallies
    }

    fn is_one_run(&self) -> bool {
        self.last - self.first + 1 == self.count
    }
}

/// The lines under one parent.
struct Siblings<'o, 'a> {
    outline: &'o Outline<'a>,
    lines: Vec<usize>,
    labels: HashMap<&'a str, Tally>,
    keys: HashMap<&'a str, Tally>,
}

impl<'o, 'a> Siblings<'o, 'a> {
    fn new(outline: &'o Outline<'a>, lines: Vec<usize>) -> Siblings<'o, 'a> {
        Siblings {
            labels: Tally::of(lines.iter().map(|&line| outline[line].label())),
            keys: Tally::of(lines.iter().map(|&line| outline[line].key())),
            outline,
            lines,
        }
    }

    fn count(&self, label: &str) -> usize {
        self.labels.get(label).map_or(0, |tally| tally.count)
    }

    /// Whether other lines belong to this one, which makes its label a name.
    fn is_parent(&self, line: usize) -> bool {
        self.outline.has_children(line) || self.outline[line].role == LineRole::Heading
    }

    /// As [`Self::is_parent`], or the line opens a paragraph that goes on.
    fn leads(&self, line: usize) -> bool {
        let goes_on = || {
            self.outline
                .get(line + 1)
                .is_some_and(|next| !next.is_blank())
        };
        self.is_parent(line) || (self.outline.opens_paragraph(line) && goes_on())
    }

    /// Maps each label under a parent for which `is_twin` is true to that parent. `None` if several
    /// parents have the label.
    fn owners(&self, is_twin: impl Fn(&str) -> bool) -> HashMap<[&'a str; 2], Option<usize>> {
        let mut owners = HashMap::new();
        for &twin in &self.lines {
            let label = self.outline[twin].label();
            if !is_twin(label) {
                continue;
            }
            for line in self.outline.filled(twin + 1..self.outline[twin].end) {
                let owner = owners
                    .entry([label, self.outline[line].label()])
                    .or_insert(Some(twin));
                owner.take_if(|other| *other != twin);
            }
        }
        owners
    }

    /// The unpaired siblings from `place` up to the next paired one.
    fn gap(&self, place: usize, partner: impl Fn(usize) -> Option<usize>) -> &[usize] {
        let rest = &self.lines[place..];
        let paired = rest.iter().position(|&line| partner(line).is_some());
        &rest[..paired.unwrap_or(rest.len())]
    }

    fn labels_of(&self, lines: &[usize]) -> HashSet<&'a str> {
        let labels = lines.iter().map(|&line| self.outline[line].label());
        labels.collect()
    }
}

/// The lines under one parent, in both texts.
struct Family<'o, 'a> {
    old: Siblings<'o, 'a>,
    new: Siblings<'o, 'a>,
}

impl Family<'_, '_> {
    fn pair(&self, pairing: &mut Pairing) {
        self.pair_distinct(pairing);
        self.pair_twin_parents(pairing);

        let anchors: Vec<(usize, usize)> = (self.old.lines.iter().enumerate())
            .filter_map(|(place, &line)| {
                let new_place = self.new.lines.binary_search(&pairing.new_of(line)?).ok()?;
                Some((place + 1, new_place + 1))
            })
            .collect();
        for (old_place, new_place) in anchors.into_iter().chain([(0, 0)]) {
            let old_gap = self.old.gap(old_place, |line| pairing.new_of(line));
            let new_gap = self.new.gap(new_place, |line| pairing.old_of(line));
            self.pair_in_order(old_gap, new_gap, pairing);
        }
    }

    /// Pairs the lines that cannot be taken for others, and the first of a run of equal ones.
    fn pair_distinct(&self, pairing: &mut Pairing) {
        let Family { old, new } = self;
        let labels = new.labels.keys().copied();
        let mut added: Vec<&str> = labels.filter(|label| old.count(label) == 0).collect();
        added.sort_unstable();
        // An edited line may have a fresh copy beside it, which would be taken for it.
        let is_extended = |label: &str| {
            let next = added.get(added.partition_point(|other| *other <= label));
            next.is_some_and(|longer| extends(longer, label))
        };

        for (label, was) in &old.labels {
            let Some(is) = new.labels.get(label) else {
                continue;
            };
            let (old_line, new_line) = (old.lines[was.first], new.lines[is.first]);
            let key = old.outline[old_line].key();
            let stands_in_one_place = [old, new]
                .iter()
                .all(|side| side.keys.get(key).is_some_and(Tally::is_one_run));
            let is_single = was.count == 1 && is.count == 1;

            let is_distinct = if old.is_parent(old_line) || new.is_parent(new_line) {
                is_single
            } else {
                let is_name = is_single && old.leads(old_line) && new.leads(new_line);
                let is_one_run = was.is_one_run() && is.is_one_run();
                (is_name || (stands_in_one_place && is_one_run)) && !is_extended(label)
            };
            if is_distinct {
                pairing.pair(old_line, new_line);
            }
        }
    }

    /// Tells equal headings or items apart by the lines that only one of them has.
    fn pair_twin_parents(&self, pairing: &mut Pairing) {
        let is_twin = |label: &str| self.old.count(label).max(self.new.count(label)) > 1;
        let new_owners = self.new.owners(is_twin);

        let mut kept: HashMap<(usize, usize), usize> = HashMap::new();
        let mut lost: HashMap<usize, usize> = HashMap::new();
        for (labels, owner) in self.old.owners(is_twin) {
            match (owner, new_owners.get(&labels)) {
                (Some(old), Some(&Some(new))) => *kept.entry((old, new)).or_default() += 1,
                (Some(old), None) => *lost.entry(old).or_default() += 1,
                _ => {}
            }
        }

        let mut old_claims: HashMap<usize, usize> = HashMap::new();
        let mut new_claims: HashMap<usize, usize> = HashMap::new();
        for &(old, new) in kept.keys() {
            *old_claims.entry(old).or_default() += 1;
            *new_claims.entry(new).or_default() += 1;
        }
        for (&(old, new), count) in &kept {
            let is_undisputed = old_claims[&old] == 1 && new_claims[&new] == 1;
            if is_undisputed && Some(count) > lost.get(&old) {
                pairing.pair(old, new);
            }
        }
    }

    /// Pairs the lines that follow a pair, up to one that may begin something else.
    fn pair_in_order(&self, mut old_gap: &[usize], mut new_gap: &[usize], pairing: &mut Pairing) {
        if old_gap.is_empty() || new_gap.is_empty() {
            return;
        }
        let Family { old, new } = self;
        let (old_labels, new_labels) = (old.labels_of(old_gap), new.labels_of(new_gap));

        while let ([old_line, old_rest @ ..], [new_line, new_rest @ ..]) = (old_gap, new_gap) {
            let (was, is) = (&old.outline[*old_line], &new.outline[*new_line]);
            let is_removed = !new_labels.contains(was.label());
            let is_added = !old_labels.contains(is.label());
            let stands_alone =
                |role: LineRole| matches!(role, LineRole::Item | LineRole::Properties);

            if was.label() == is.label() {
                if self.hold_the_same(*old_line, *new_line) {
                    pairing.pair(*old_line, *new_line);
                }
                (old_gap, new_gap) = (old_rest, new_rest);
            } else if self.is_edited(*old_line, *new_line) {
                pairing.pair(*old_line, *new_line);
                (old_gap, new_gap) = (old_rest, new_rest);
            } else if is_added && stands_alone(is.role) {
                new_gap = new_rest;
            } else if is_removed && stands_alone(was.role) {
                old_gap = old_rest;
            } else {
                return;
            }
        }
    }

    /// Their order alone does not tell equal headings apart, since a new one may have come first.
    fn hold_the_same(&self, old_line: usize, new_line: usize) -> bool {
        let Family { old, new } = self;
        let are_leaves = !old.is_parent(old_line) && !new.is_parent(new_line);
        let label = old.outline[old_line].label();
        let is_only_one = old.count(label) == 1 && new.count(label) == 1;

        let old_texts = old.outline.texts(old.outline.subtree(old_line));
        let new_texts = new.outline.texts(new.outline.subtree(new_line));
        are_leaves || is_only_one || old_texts.eq(new_texts)
    }

    /// Whether one line has become the other in place: it has more or fewer words, or a new value.
    fn is_edited(&self, old_line: usize, new_line: usize) -> bool {
        let Family { old, new } = self;
        let (was, is) = (&old.outline[old_line], &new.outline[new_line]);

        if old.is_parent(old_line) || new.is_parent(new_line) {
            let counts = [was, is].map(|line| [old, new].map(|side| side.count(line.label())));
            return counts == [[1, 0], [0, 1]] && are_versions(was, is);
        }

        // A name such as `Client: Ann` is no value, and in its place stands another record.
        let is_name = old.outline.opens_paragraph(old_line);
        are_versions(was, is) || (was.role == LineRole::Text && was.key() == is.key() && !is_name)
    }
}
