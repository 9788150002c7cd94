//! Every private API that the plugin uses, and other plugins' APIs. Any of them can vanish in an
//! update, so each is looked up by name at the time of use. A test checks the names of Obsidian's
//! own against `obsidian-typings`.

use js_sys::{Array, Function, Object, Promise, Reflect};
use notes::path::VaultPath;
use notes::{Result, bail};
use wasm_bindgen::prelude::*;

use super::{App, Command, MetadataCache, TAbstractFile, TFile, TextFileView, Vault};
use crate::js::{self, Thrown, failed, field, finished};

const CLEAN_CACHE_WAIT_MS: u32 = 20_000;

/// A member that must exist. One of Obsidian's own is named with its type, as in `Type.member`.
pub(super) fn member(owner: &JsValue, name: &str) -> Result<JsValue> {
    let without_type = name.rsplit('.').next().unwrap_or(name);

    let found = field(owner, without_type);
    if found.is_undefined() {
        bail!(
            Internal,
            "this version of Obsidian or its plugin has no {name}; update My Bridge"
        );
    }
    Ok(found)
}

pub(super) fn call(owner: &JsValue, name: &str, arguments: &[&JsValue]) -> Result<JsValue> {
    let method: Function = member(owner, name)?.unchecked_into();
    let arguments = Array::from_iter(arguments);
    method.apply(owner, &arguments).map_err(failed)
}

pub(super) async fn call_async(
    owner: &JsValue,
    name: &str,
    arguments: &[&JsValue],
) -> Result<JsValue> {
    let promise = call(owner, name, arguments)?.unchecked_into();
    finished(Ok(promise)).await
}

/// Every command, whether or not it can run now.
pub fn commands(app: &App) -> Result<Vec<Command>> {
    let registry = member(app, "App.commands")?;
    // `listCommands` has been seen to leave out those that cannot run now.
    let by_id: Object = member(&registry, "Commands.commands")?.unchecked_into();

    let commands = Object::values(&by_id).into_iter();
    Ok(commands.map(JsValue::unchecked_into).collect())
}

/// Runs a command, and says whether Obsidian reported success.
pub fn execute_command(app: &App, id: &str) -> Result<bool> {
    let registry = member(app, "App.commands")?;
    let succeeded = call(&registry, "Commands.executeCommandById", &[&id.into()])?;
    Ok(succeeded.is_truthy())
}

/// Whether the user chose the system's trash. The other choices are the vault's trash and none.
pub fn prefers_system_trash(app: &App) -> Result<bool> {
    let choice = call(&app.vault(), "Vault.getConfig", &[&"trashOption".into()])?;
    Ok(choice.as_string().is_none_or(|choice| choice == "system"))
}

/// Whether `path` is among the "Excluded files" in Obsidian's settings.
pub fn is_excluded(app: &App, path: &str) -> Result<bool> {
    let cache = app.metadata_cache();
    let ignored = call(&cache, "MetadataCache.isUserIgnored", &[&path.into()])?;
    Ok(ignored.is_truthy())
}

/// Whether Obsidian, or a plugin, has a view for `file`. It hands any other file to the system.
pub fn can_show(app: &App, file: &TFile) -> Result<bool> {
    let registry = member(app, "App.viewRegistry")?;
    let extension = file.extension().into();
    Ok(call(&registry, "ViewRegistry.getTypeByExtension", &[&extension])?.is_truthy())
}

/// What a plugin keeps for this vault on this device alone. It is public from 1.8.7 on.
pub fn local_storage(app: &App, key: &str) -> Result<JsValue> {
    call(app, "App.loadLocalStorage", &[&key.into()])
}

/// Changes what [`local_storage`] gives. `null` removes it.
pub fn set_local_storage(app: &App, key: &str, value: &JsValue) -> Result<JsValue> {
    call(app, "App.saveLocalStorage", &[&key.into(), value])
}

/// Whether an editor may hold typing that is not on the disk.
pub fn may_be_unsaved(view: &TextFileView) -> bool {
    match member(view, "TextFileView.dirty") {
        Ok(dirty) => dirty.is_truthy(),
        // Without the flag, saving every editor is slower but still safe.
        Err(_) => true,
    }
}

/// Waits until the metadata cache has caught up with every write.
pub async fn wait_for_clean_cache(app: &App) -> Result<()> {
    let cache = app.metadata_cache();
    if is_clean(&cache)? {
        return Ok(());
    }

    let cleaned = when_clean(&cache)?;
    let timed_out = js::timer(CLEAN_CACHE_WAIT_MS);
    finished(Ok(Promise::race(&Array::of2(&cleaned, &timed_out)))).await?;

    check_clean_cache(app)
}

/// Fails at once unless the metadata cache has caught up with every write.
pub fn check_clean_cache(app: &App) -> Result<()> {
    if !is_clean(&app.metadata_cache())? {
        bail!(
            Conflict,
            "Obsidian is still indexing the vault; try again shortly"
        );
    }
    Ok(())
}

fn is_clean(cache: &MetadataCache) -> Result<bool> {
    Ok(call(cache, "MetadataCache.isCacheClean", &[])?.is_truthy())
}

fn when_clean(cache: &MetadataCache) -> Result<Promise> {
    let mut subscribed = Ok(JsValue::UNDEFINED);
    let cleaned = Promise::new(&mut |resolve, _| {
        subscribed = call(cache, "MetadataCache.onCleanCache", &[&resolve]);
    });

    subscribed?;
    Ok(cleaned)
}

/// Renames with Obsidian's link updates but without its dialog. The getter is overridden, and not
/// the setting, so that no save during the rename can put the change into `app.json`.
pub async fn rename_with_links(app: &App, file: &TAbstractFile, to: &VaultPath) -> Result<()> {
    let vault = app.vault();
    let original: Function = member(&vault, "Vault.getConfig")?.unchecked_into();
    let replacement = always_updating_links(app.vault(), original.clone());

    set_config_getter(&vault, &replacement)?;
    let renamed = finished(app.file_manager().rename_file(file, to)).await;
    set_config_getter(&vault, &original)?;

    renamed?;
    Ok(())
}

/// A `getConfig` that answers as `original` does, except that links are always to be updated.
fn always_updating_links(vault: Vault, original: Function) -> JsValue {
    let get_config = move |key: JsValue| {
        if key == "alwaysUpdateLinks" {
            Ok(JsValue::TRUE)
        } else {
            original.call1(&vault, &key)
        }
    };
    Closure::<dyn Fn(JsValue) -> Thrown<JsValue>>::new(get_config).into_js_value()
}

fn set_config_getter(vault: &Vault, getter: &JsValue) -> Result<()> {
    Reflect::set(vault, &"getConfig".into(), getter).map_err(failed)?;
    Ok(())
}

/// The object that the enabled plugin `id` keeps in its field `api_field`.
pub(super) fn plugin_api(app: &App, id: &str, api_field: &str) -> Result<JsValue> {
    let registry = member(app, "App.plugins")?;
    let by_id = member(&registry, "Plugins.plugins")?;

    let api = field(&field(&by_id, id), api_field);
    if !api.is_object() {
        bail!(
            NotFound,
            "the plugin {id} is not enabled; the owner can enable it"
        );
    }
    Ok(api)
}

/// Dataview's answer to `query`, as Markdown.
pub async fn query_dataview(app: &App, query: &str) -> Result<String> {
    let api = plugin_api(app, "dataview", "api")?;
    let result = call_async(&api, "queryMarkdown", &[&query.into()]).await?;

    let Some(markdown) = field(&result, "value").as_string() else {
        let reason = js::message(&field(&result, "error"));
        bail!(Invalid, "Dataview refused the query ({reason}); correct it");
    };
    Ok(markdown)
}
