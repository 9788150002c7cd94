// A few commands, and stand-ins for the two community plugins that My Bridge can call.
import { strict } from "./strict.mjs";

/**
 * @param {import("./vault.mjs").Vault} vault
 * @param {import("./workspace.mjs").Workspace} workspace
 */
export function commands(vault, workspace) {
  /** @type {import("obsidian").Command[]} */
  const all = [
    {
      id: "app:delete-file",
      name: "Delete current file",
      checkCallback(checking) {
        const file = workspace.getActiveFile();
        if (file && !checking) void vault.trash(file, false);
        return file !== null;
      },
    },
    { id: "app:toggle-ribbon", name: "Toggle ribbon", callback() {} },
    { id: "editor:toggle-bold", name: "Toggle bold", editorCallback() {} },
    { id: "host:fail", name: "Fail", callback: () => JSON.parse("{") },
  ];
  const byId = Object.fromEntries(all.map((command) => [command.id, command]));
  return strict("Commands", {
    commands: byId,
    /** Like the real one, it reports success for a command that could not run. @param {string} id */
    executeCommandById(id) {
      try {
        byId[id].checkCallback?.(false);
        byId[id].callback?.();
        return true;
      } catch {
        return false;
      }
    },
  });
}

/**
 * @param {import("./vault.mjs").Vault} vault
 * @param {string[]} enabled
 */
export function communityPlugins(vault, enabled) {
  const api = strict("DataviewApi", {
    /** Knows only `LIST`. @param {string} query */
    queryMarkdown: async (query) =>
      query.trim() === "LIST"
        ? { successful: true, value: vault.getMarkdownFiles().map((file) => `- [[${file.path}]]\n`).sort().join("") }
        : { successful: false, error: "PARSING FAILED" },
  });
  const templater = strict("Templater", {
    /**
     * Knows only `tp.file.title`.
     * @param {import("obsidian").TFile} template
     * @param {import("obsidian").TFile} file
     */
    async write_template_to_file(template, file) {
      const text = await vault.cachedRead(template);
      await vault.process(file, () => text.replaceAll("<% tp.file.title %>", file.path.replace(/^.*\/|\.md$/g, "")));
    },
  });
  const all = Object.entries({ dataview: { api }, "templater-obsidian": { templater } });
  return strict("Plugins", { plugins: Object.fromEntries(all.filter(([id]) => enabled.includes(id))) });
}
