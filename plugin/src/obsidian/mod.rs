//! Obsidian's public API. A test checks each member here against the `obsidian` package's types.

pub mod private;
pub mod templater;

use js_sys::{ArrayBuffer, Function, JsString, Object, Promise};
use wasm_bindgen::prelude::*;

use crate::js::Thrown;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Plugin;
    #[wasm_bindgen(method, getter)]
    pub fn app(this: &Plugin) -> App;
    #[wasm_bindgen(method, getter)]
    pub fn manifest(this: &Plugin) -> PluginManifest;
    #[wasm_bindgen(method, catch, js_name = saveData)]
    pub fn save_data(this: &Plugin, data: &JsValue) -> Thrown<Promise>;

    pub type PluginManifest;
    #[wasm_bindgen(method, getter)]
    pub fn id(this: &PluginManifest) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn dir(this: &PluginManifest) -> Option<String>;

    pub type App;
    #[wasm_bindgen(method, getter)]
    pub fn vault(this: &App) -> Vault;
    #[wasm_bindgen(method, getter)]
    pub fn workspace(this: &App) -> Workspace;
    #[wasm_bindgen(method, getter, js_name = metadataCache)]
    pub fn metadata_cache(this: &App) -> MetadataCache;
    #[wasm_bindgen(method, getter, js_name = fileManager)]
    pub fn file_manager(this: &App) -> FileManager;

    pub type Vault;
    #[wasm_bindgen(method, getter)]
    pub fn adapter(this: &Vault) -> FileSystemAdapter;
    #[wasm_bindgen(method, getter, js_name = configDir)]
    pub fn config_dir(this: &Vault) -> String;
    #[wasm_bindgen(method, catch, js_name = getRoot)]
    pub fn root(this: &Vault) -> Thrown<TFolder>;
    #[wasm_bindgen(method, catch, js_name = getFiles)]
    pub fn files(this: &Vault) -> Thrown<Vec<TFile>>;
    #[wasm_bindgen(method, catch, js_name = getMarkdownFiles)]
    pub fn markdown_files(this: &Vault) -> Thrown<Vec<TFile>>;
    #[wasm_bindgen(method, catch, js_name = getAbstractFileByPath)]
    pub fn by_path(this: &Vault, path: &str) -> Thrown<Option<TAbstractFile>>;
    #[wasm_bindgen(method, catch, js_name = cachedRead)]
    pub fn cached_read(this: &Vault, file: &TFile) -> Thrown<Promise>;
    #[wasm_bindgen(method, catch, js_name = readBinary)]
    pub fn read_binary(this: &Vault, file: &TFile) -> Thrown<Promise>;
    #[wasm_bindgen(method, catch, js_name = createBinary)]
    pub fn create_binary(this: &Vault, path: &str, data: &ArrayBuffer) -> Thrown<Promise>;
    #[wasm_bindgen(method, catch, js_name = modifyBinary)]
    pub fn modify_binary(this: &Vault, file: &TFile, data: &ArrayBuffer) -> Thrown<Promise>;
    #[wasm_bindgen(method, catch, js_name = createFolder)]
    pub fn create_folder(this: &Vault, path: &str) -> Thrown<Promise>;
    /// Reads the text, calls `change` with it and writes the result, as one step.
    #[wasm_bindgen(method, catch)]
    pub fn process(this: &Vault, file: &TFile, change: &JsValue) -> Thrown<Promise>;
    #[wasm_bindgen(method, catch)]
    pub fn rename(this: &Vault, file: &TAbstractFile, path: &str) -> Thrown<Promise>;
    #[wasm_bindgen(method, catch)]
    pub fn trash(this: &Vault, file: &TFile, system: bool) -> Thrown<Promise>;
    /// Deletes for good.
    #[wasm_bindgen(method, catch)]
    pub fn delete(this: &Vault, file: &TAbstractFile, force: bool) -> Thrown<Promise>;

    pub type FileSystemAdapter;
    #[wasm_bindgen(method, js_name = getBasePath)]
    pub fn base_path(this: &FileSystemAdapter) -> String;
    #[wasm_bindgen(method, catch)]
    pub fn list(this: &FileSystemAdapter, path: &str) -> Thrown<Promise>;
    #[wasm_bindgen(method, catch)]
    pub fn exists(this: &FileSystemAdapter, path: &str) -> Thrown<Promise>;
    #[wasm_bindgen(method, catch)]
    pub fn read(this: &FileSystemAdapter, path: &str) -> Thrown<Promise>;

    /// A file or a folder.
    #[derive(Clone)]
    pub type TAbstractFile;
    #[wasm_bindgen(method, getter)]
    pub fn path(this: &TAbstractFile) -> String;

    #[derive(Clone)]
    #[wasm_bindgen(extends = TAbstractFile, js_namespace = obsidian)]
    pub type TFile;
    #[wasm_bindgen(method, getter)]
    pub fn stat(this: &TFile) -> FileStats;
    #[wasm_bindgen(method, getter)]
    pub fn extension(this: &TFile) -> String;

    pub type FileStats;
    #[wasm_bindgen(method, getter)]
    pub fn mtime(this: &FileStats) -> f64;

    #[wasm_bindgen(extends = TAbstractFile, js_namespace = obsidian)]
    pub type TFolder;
    #[wasm_bindgen(method, getter)]
    pub fn children(this: &TFolder) -> Vec<TAbstractFile>;

    pub type FileManager;
    #[wasm_bindgen(method, catch, js_name = renameFile)]
    pub fn rename_file(this: &FileManager, file: &TAbstractFile, path: &str) -> Thrown<Promise>;

    pub type MetadataCache;
    #[wasm_bindgen(method, catch, js_name = getFileCache)]
    pub fn file_cache(this: &MetadataCache, file: &TFile) -> Thrown<Option<CachedMetadata>>;
    /// For each note's path, an object whose keys are the paths that it links to.
    #[wasm_bindgen(method, getter, js_name = resolvedLinks)]
    pub fn resolved_links(this: &MetadataCache) -> Object;

    pub type CachedMetadata;
    #[wasm_bindgen(method, getter)]
    pub fn headings(this: &CachedMetadata) -> JsValue;
    #[wasm_bindgen(js_namespace = obsidian, catch, js_name = getAllTags)]
    pub fn all_tags(cache: &CachedMetadata) -> Thrown<JsValue>;

    pub type Workspace;
    #[wasm_bindgen(method, catch)]
    pub fn trigger(this: &Workspace, event: &str, data: &JsValue) -> Thrown<()>;
    #[wasm_bindgen(method, js_name = onLayoutReady)]
    pub fn on_layout_ready(this: &Workspace, callback: &JsValue);
    #[wasm_bindgen(method, catch, js_name = iterateAllLeaves)]
    pub fn each_leaf(this: &Workspace, visit: &mut dyn FnMut(WorkspaceLeaf)) -> Thrown<()>;
    #[wasm_bindgen(method, catch, js_name = getActiveFile)]
    pub fn active_file(this: &Workspace) -> Thrown<Option<TFile>>;
    #[wasm_bindgen(method, getter, js_name = activeEditor)]
    pub fn active_editor(this: &Workspace) -> Option<MarkdownFileInfo>;
    #[wasm_bindgen(method, catch, js_name = getLeaf)]
    pub fn leaf(this: &Workspace, new: bool) -> Thrown<WorkspaceLeaf>;

    /// A tab or pane.
    pub type WorkspaceLeaf;
    #[wasm_bindgen(method, getter)]
    pub fn view(this: &WorkspaceLeaf) -> JsValue;
    #[wasm_bindgen(method, catch, js_name = openFile)]
    pub fn open_file(this: &WorkspaceLeaf, file: &TFile, state: &JsValue) -> Thrown<Promise>;

    #[wasm_bindgen(js_namespace = obsidian)]
    pub type TextFileView;
    #[wasm_bindgen(method, getter)]
    pub fn file(this: &TextFileView) -> Option<TFile>;
    #[wasm_bindgen(method, catch)]
    pub fn save(this: &TextFileView) -> Thrown<Promise>;

    pub type MarkdownFileInfo;
    #[wasm_bindgen(method, getter)]
    pub fn file(this: &MarkdownFileInfo) -> Option<TFile>;
    #[wasm_bindgen(method, getter)]
    pub fn editor(this: &MarkdownFileInfo) -> Option<Editor>;

    pub type Editor;
    #[wasm_bindgen(method, catch, js_name = getSelection)]
    pub fn selection(this: &Editor) -> Thrown<JsString>;

    pub type Command;
    #[wasm_bindgen(method, getter)]
    pub fn id(this: &Command) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Command) -> Option<String>;
    #[wasm_bindgen(method, getter, js_name = checkCallback)]
    pub fn check_callback(this: &Command) -> Option<Function>;
    #[wasm_bindgen(method, getter, js_name = editorCallback)]
    pub fn editor_callback(this: &Command) -> Option<Function>;

    #[wasm_bindgen(js_namespace = ["obsidian", "moment"], js_name = locale)]
    pub fn language() -> String;

    #[wasm_bindgen(js_namespace = obsidian)]
    pub type Notice;
    #[wasm_bindgen(constructor, js_namespace = obsidian)]
    pub fn new(message: &str) -> Notice;

    #[derive(Clone)]
    pub type Element;
    #[wasm_bindgen(method)]
    pub fn empty(this: &Element);
    #[wasm_bindgen(method, js_name = createDiv)]
    pub fn add_div(this: &Element) -> Element;
    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &Element, text: &str);
    #[wasm_bindgen(method, js_name = setAttr)]
    pub fn set_attribute(this: &Element, name: &str, value: &str);
    #[wasm_bindgen(method, js_name = addEventListener)]
    pub fn add_listener(this: &Element, event: &str, listener: &JsValue);

    /// A row of the settings tab.
    #[wasm_bindgen(js_namespace = obsidian)]
    pub type Setting;
    #[wasm_bindgen(constructor, js_namespace = obsidian)]
    pub fn new(container: &Element) -> Setting;
    #[wasm_bindgen(method, js_name = setName)]
    pub fn name(this: &Setting, name: &str) -> Setting;
    #[wasm_bindgen(method, js_name = setDesc)]
    pub fn description(this: &Setting, description: &str) -> Setting;
    #[wasm_bindgen(method, getter, js_name = descEl)]
    pub fn description_element(this: &Setting) -> Element;
    #[wasm_bindgen(method, js_name = setHeading)]
    pub fn heading(this: &Setting) -> Setting;
    #[wasm_bindgen(method, js_name = addText)]
    pub fn add_text(this: &Setting, build: &mut dyn FnMut(AbstractTextComponent)) -> Setting;
    #[wasm_bindgen(method, js_name = addTextArea)]
    pub fn add_text_area(this: &Setting, build: &mut dyn FnMut(AbstractTextComponent)) -> Setting;
    #[wasm_bindgen(method, js_name = addToggle)]
    pub fn add_toggle(this: &Setting, build: &mut dyn FnMut(ToggleComponent)) -> Setting;
    #[wasm_bindgen(method, js_name = addButton)]
    pub fn add_button(this: &Setting, build: &mut dyn FnMut(ButtonComponent)) -> Setting;

    #[derive(Clone)]
    pub type AbstractTextComponent;
    #[wasm_bindgen(method, getter, js_name = inputEl)]
    pub fn input(this: &AbstractTextComponent) -> Element;
    #[wasm_bindgen(method, js_name = getValue)]
    pub fn value(this: &AbstractTextComponent) -> String;
    #[wasm_bindgen(method, js_name = setValue)]
    pub fn set_value(this: &AbstractTextComponent, value: &str);

    pub type ToggleComponent;
    #[wasm_bindgen(method, js_name = setValue)]
    pub fn set_value(this: &ToggleComponent, on: bool);
    #[wasm_bindgen(method, js_name = onChange)]
    pub fn on_change(this: &ToggleComponent, callback: &JsValue);

    pub type ButtonComponent;
    #[wasm_bindgen(method, js_name = setButtonText)]
    pub fn set_text(this: &ButtonComponent, text: &str);
    #[wasm_bindgen(method, js_name = onClick)]
    pub fn on_click(this: &ButtonComponent, callback: &JsValue);
}
