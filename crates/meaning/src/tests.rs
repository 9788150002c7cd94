//! Related notes, ranking and the choice of model, with a model in which each word has an axis.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use query::Budget;
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::json;
use tempfile::TempDir;
use vault::{Backend, Folder, Limits, Options, Reader, Vault};

use super::{Meaning, Ranking, choice};

/// The words of a group mean the same.
const GROUPS: [&[&str]; 4] = [
    &["?"],
    &["tea", "brew", "緑茶"],
    &["train", "rail"],
    &["cat"],
];
const WIDTH: usize = 8;
const POSITIONS: usize = 128;

const NOTES: [(&str, &str); 6] = [
    ("A.md", "tea tea tea"),
    ("B.md", "train rail train"),
    ("Drinks/C.md", "# One\ncat cat\n# Two\nbrew brew brew brew"),
    ("Drinks/D.md", "cat"),
    ("Secret/E.md", "緑茶 tea brew"),
    ("Z.md", "rail rail rail"),
];

/// A vault in which `Secret` is hidden, and a state folder.
struct Scene {
    folder: TempDir,
    vault: Vault,
    meaning: Meaning,
}

impl Scene {
    fn new(notes: &[(&str, &str)]) -> Scene {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("vault");
        for (name, text) in notes {
            put(&root.join(name), text);
        }

        let options = Options {
            backend: Backend::Disk,
            state_dir: folder.path().join("state"),
            limits: Limits {
                hide: vec!["Secret".to_owned()],
                ..Limits::default()
            },
            ..Options::default()
        };
        Scene {
            meaning: Meaning::new(&options.state_dir),
            vault: Vault::open(&root, options).unwrap(),
            folder,
        }
    }

    /// Gives the model's folder.
    fn install(&self, model_type: &str) -> PathBuf {
        let folder = self.folder.path().join(model_type);
        save_model(&folder, model_type);
        self.meaning.install(folder.to_str()).unwrap();
        folder
    }

    fn reader(&self) -> Reader<'_> {
        self.vault.reader(&Budget::unlimited()).unwrap()
    }

    fn related<'a>(
        &self,
        reader: &'a Reader<'_>,
        path: &str,
        folder: Option<&str>,
    ) -> Option<Ranking<'a>> {
        let note = reader.snapshot().get(path).unwrap();
        let folder = Folder::parse(folder).unwrap();
        self.meaning.related(reader, note, &folder).unwrap()
    }

    fn chosen(&self) -> PathBuf {
        choice::read(&self.meaning.state_dir).unwrap().unwrap()
    }
}

fn put(file: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, bytes).unwrap();
}

/// A model with no layers.
fn save_model(folder: &Path, model_type: &str) {
    let words = GROUPS.concat();
    let config = json!({
        "model_type": model_type,
        "hidden_act": "gelu",
        "hidden_size": WIDTH,
        "intermediate_size": WIDTH,
        "num_attention_heads": 1,
        "num_hidden_layers": 0,
        "max_position_embeddings": POSITIONS,
        "type_vocab_size": 1,
        "vocab_size": words.len(),
        "layer_norm_eps": 1e-12,
    });
    put(&folder.join("config.json"), config.to_string());

    let vocabulary: BTreeMap<&str, usize> = words.into_iter().zip(0..).collect();
    let tokenizer = json!({
        "version": "1.0",
        "pre_tokenizer": { "type": "Whitespace" },
        "model": { "type": "WordLevel", "unk_token": "?", "vocab": vocabulary },
    });
    put(&folder.join("tokenizer.json"), tokenizer.to_string());
    put(&folder.join("model.safetensors"), weights());
}

fn weights() -> Vec<u8> {
    let zeros = |count: usize| vec![0; count * size_of::<f32>()];
    let one = 1f32.to_le_bytes().to_vec();

    let mut words = Vec::new();
    for (axis, group) in GROUPS.iter().enumerate() {
        let row = [zeros(axis), one.clone(), zeros(WIDTH - axis - 1)].concat();
        words.extend(row.repeat(group.len()));
    }

    let tensors = [
        (
            "word_embeddings.weight",
            vec![GROUPS.concat().len(), WIDTH],
            words,
        ),
        (
            "position_embeddings.weight",
            vec![POSITIONS, WIDTH],
            zeros(POSITIONS * WIDTH),
        ),
        ("token_type_embeddings.weight", vec![1, WIDTH], zeros(WIDTH)),
        ("LayerNorm.weight", vec![WIDTH], one.repeat(WIDTH)),
        ("LayerNorm.bias", vec![WIDTH], zeros(WIDTH)),
    ];
    let views = tensors.iter().map(|(name, shape, bytes)| {
        let view = TensorView::new(Dtype::F32, shape.clone(), bytes).unwrap();
        (format!("embeddings.{name}"), view)
    });
    safetensors::serialize(views, None).unwrap()
}

fn paths(found: &Ranking<'_>) -> Vec<String> {
    found
        .ranked
        .iter()
        .map(|hit| hit.describe().hit.path)
        .collect()
}

#[test]
fn nothing_is_related_without_a_model() {
    let scene = Scene::new(&NOTES);
    assert!(scene.related(&scene.reader(), "A.md", None).is_none());
}

#[test]
fn related_notes_are_the_visible_others_with_their_nearest_passage() {
    let scene = Scene::new(&NOTES);
    scene.install("xlm-roberta");
    let reader = scene.reader();
    scene.meaning.embed_all(&reader).unwrap();

    let like_tea = scene.related(&reader, "A.md", None).unwrap();
    let best = like_tea.ranked[0].describe().hit;
    assert_eq!(best.path, "Drinks/C.md");
    assert_eq!(best.excerpt, "brew brew brew brew");
    assert_eq!((like_tea.embedded, like_tea.notes), (4, 4));

    let mut all = paths(&like_tea);
    all.sort();
    assert_eq!(all, ["B.md", "Drinks/C.md", "Drinks/D.md", "Z.md"]);

    let like_trains = scene.related(&reader, "B.md", None).unwrap();
    assert_eq!(paths(&like_trains)[0], "Z.md");
}

#[test]
fn a_note_outside_the_folder_is_embedded_when_it_is_asked_about() {
    let scene = Scene::new(&[("A.md", "tea"), ("In/B.md", "cat"), ("In/C.md", "brew")]);
    scene.install("bert");
    let reader = scene.reader();

    let found = scene.related(&reader, "A.md", Some("In")).unwrap();
    assert_eq!(paths(&found), ["In/C.md", "In/B.md"]);
}

#[test]
fn keywords_weigh_more_with_a_bert_than_with_an_xlm_r() {
    // `A` is nearer, since the model does not know `oolong`. `B` has the very words.
    let scene = Scene::new(&[("A.md", "brew brew"), ("B.md", "tea oolong oolong")]);
    let reader = scene.reader();
    let best_with = |model_type| {
        scene.install(model_type);
        let found = scene
            .meaning
            .search(&reader, "tea oolong", &Folder::default());
        paths(&found.unwrap()).remove(0)
    };

    assert_eq!(best_with("bert"), "B.md");
    assert_eq!(best_with("xlm-roberta"), "A.md");
}

#[test]
fn a_new_choice_takes_the_place_of_one_of_version_2() {
    let scene = Scene::new(&NOTES);
    let state_dir = &scene.meaning.state_dir;
    put(
        &state_dir.join("model.json"),
        r#"{"version":1,"folder":"/one"}"#,
    );
    put(
        &state_dir.join("model-2.json"),
        r#"{"version":2,"folder":"/two"}"#,
    );
    assert_eq!(scene.chosen(), Path::new("/two"));

    let new = scene.install("xlm-roberta");
    assert_eq!(scene.chosen(), new);
}

#[test]
fn each_stored_version_of_the_choice_opens() {
    let formats = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/formats");
    let chosen_in = |version| choice::read(&formats.join(version)).unwrap().unwrap();

    assert_eq!(chosen_in("v1"), Path::new("/models/bert"));
    assert_eq!(chosen_in("v2"), Path::new("/models/xlm-r"));
    assert_eq!(chosen_in("v3"), Path::new("/models/any"));
}
