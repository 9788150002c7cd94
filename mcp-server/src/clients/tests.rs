use super::*;

#[test]
fn claude_codes_settings_come_back_as_they_were() {
    let adapter = Client::Claude.adapter();
    let original = r#"{"permissions":{"deny":["Read(//a)"]},  "sandbox":{"enabled":false},"x":[]}"#;
    let rules = ["Read(//a)", "Edit(//a)"].map(String::from);

    let (text, undo) = adapter.with_rules(original, &rules, true).unwrap();
    assert!(adapter.has_rule(&text, "Edit(//a)") && text.contains("failIfUnavailable"));
    let text = adapter.without_rules(&text, &undo).unwrap();
    assert_eq!(adapter.restored(&text, original).unwrap(), original);

    let edited = text.replace("\"x\"", "\"y\"");
    let restored = adapter.restored(&edited, original).unwrap();
    assert!(restored.contains("\"y\": []"), "{restored}");
}

#[cfg(unix)]
#[test]
fn a_rule_names_its_folder_in_both_normal_forms() {
    let places = GuardedPaths {
        vaults: Vec::new(),
        secrets: vec!["/[v]/が".into()],
    };
    let rules = Client::Claude.adapter().rules(&places, false);
    assert_eq!(
        rules[..2],
        ["Read(//\\[v\\]/か\u{3099}/**)", r"Read(//\[v\]/が/**)"]
    );
}

#[test]
fn codexs_settings_come_back_without_the_trust_in_our_hooks() {
    let adapter = Client::Codex.adapter();
    let original = "# mine\r\nmodel = \"m\"\r\n\r\n[tui]\r\na = 1";
    let rules = adapter.rules(&GuardedPaths::default(), true);

    let (text, undo) = adapter.with_rules(original, &rules, true).unwrap();
    let text = text + "\n\n[hooks.state.\"my-bridge@my-bridge:a\"]\ntrusted_hash = \"h\"\n";
    let text = adapter.without_rules(&text, &undo).unwrap();
    assert_eq!(adapter.restored(&text, original).unwrap(), original);

    let refusal = adapter.with_rules("sandbox_mode = \"x\"", &rules, true);
    assert!(refusal.is_err_and(|it| it.to_string().contains("sandbox_mode")));
}
