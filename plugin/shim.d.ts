/** What `src/lib.rs` exports. Calling it instantiates the wasm. */
interface Core {
  (options: { module_or_path: Uint8Array }): Promise<unknown>;
  start(plugin: import("obsidian").Plugin): Promise<void>;
  stop(): void;
  handle(
    request: import("node:http").IncomingMessage,
    response: import("node:http").ServerResponse,
  ): void;
  reload_settings(): Promise<void>;
  follow_rename(from: string, to: string, isFolder: boolean): Promise<void>;
  review_command_name(): string;
  open_review(): Promise<void>;
  setting_definitions(): import("obsidian").SettingDefinitionItem[];
  display(container: HTMLElement): void;
  hide(): void;
}

declare const WASM_BASE64: string;
declare function bindings(): Core;
