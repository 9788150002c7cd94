use super::*;

#[test]
fn grants_outlive_a_restart_and_are_stored_without_secrets() {
    let mut flow = Flow::start();
    let first = flow.grant(&[]);

    flow.restart_as(ISSUER);
    let second = flow.refresh(&first).unwrap();
    assert!(flow.admits(&second));

    let stored = fs::read_to_string(flow.file()).unwrap();
    assert!(!stored.contains(SECRET));
    for tokens in [first, second] {
        for token in [tokens.access_token, tokens.refresh_token] {
            assert!(!stored.contains(&token));
            assert!(stored.contains(&secret::hash(&token)));
        }
    }
}

#[test]
fn a_revoked_grant_stops_at_once_and_the_others_stay() {
    let mut flow = Flow::start();
    let kept = flow.grant(&[]);
    let revoked = flow.grant_another();

    let store = flow.store();
    let grants = store.grants(flow.now).unwrap();
    assert!(store.revoke(&grants[1].id, flow.now).unwrap().is_some());
    assert!(store.revoke(&grants[1].id, flow.now).unwrap().is_none());

    assert!(!flow.admits(&revoked));
    assert_eq!(flow.refresh(&revoked).err(), Some(OAuthError::DeadGrant));
    assert!(flow.admits(&kept));
}

#[test]
fn the_last_use_is_saved_at_most_once_a_minute() {
    let mut flow = Flow::start();
    let last_use = |flow: &Flow| flow.store().grants(flow.now).unwrap()[0].last_use();
    let tokens = flow.grant(&[]);

    let saved = fs::read(flow.file()).unwrap();
    flow.wait(MINUTE - 1);
    assert!(flow.admits(&tokens));
    assert_eq!(fs::read(flow.file()).unwrap(), saved);

    flow.wait(1);
    assert!(flow.admits(&tokens));
    assert_eq!(last_use(&flow), flow.now.wall);
}

#[test]
fn a_grant_opens_only_the_vaults_that_it_was_given_for() {
    let mut flow = Flow::start();
    flow.restart_with(&["notes", "work"]);
    let tokens = flow.grant(&[]);

    for others in [&["diary"][..], &["notes", "diary"]] {
        flow.restart_with(others);
        assert!(!flow.admits(&tokens));
        assert_eq!(flow.refresh(&tokens).err(), DEAD);
    }

    flow.restart_with(&["work"]);
    assert!(flow.admits(&flow.refresh(&tokens).unwrap()));
}

#[test]
fn a_page_that_named_another_vault_gives_no_consent() {
    let mut flow = Flow::start();
    let form = flow.form(&[]);
    let consent = flow.oauth.consent(&form, flow.now).unwrap();
    let carried: Vec<(&str, &str)> = consent.carried().collect();
    assert_eq!(flow.objection(&carried), None);

    flow.restart_with(&["diary"]);
    assert_eq!(flow.objection(&carried), Some(OAuthError::OtherVaults));
}

#[test]
fn a_revocation_ends_the_codes_that_were_issued_before_it() {
    let flow = Flow::start();
    flow.grant(&[]);
    let spare = flow.code(&[]);

    let store = flow.store();
    let grants = store.grants(flow.now).unwrap();
    store.revoke(&grants[0].id, flow.now).unwrap();

    assert_eq!(flow.redeem(&spare, &[]).err(), DEAD);
    assert!(flow.admits(&flow.grant(&[])));
}

#[test]
fn a_grant_of_version_1_is_bound_to_the_first_vaults_that_are_served_at_its_address() {
    let mut flow = Flow::start();
    fs::write(flow.file(), VERSION_1).unwrap();
    flow.restart_with(&["notes"]);

    let saved: Value = serde_json::from_slice(&fs::read(flow.file()).unwrap()).unwrap();
    let mut bound: Value = serde_json::from_str(VERSION_2).unwrap();
    bound["version"] = 3.into();
    assert_eq!(saved, bound);

    flow.restart_with(&["diary"]);
    assert!(flow.oauth.holder_of("access", flow.now).is_none());

    flow.restart_with(&["notes"]);
    let caller = flow.oauth.holder_of("access", flow.now).unwrap();
    assert!(!caller.may_write);

    let tokens = flow.refresh_with("refresh", &[("client_id", "phone")]);
    assert_eq!(tokens.unwrap().scope, "read");
}

#[test]
fn a_broken_or_newer_file_admits_nobody_and_is_left_alone() {
    let newer = VERSION_1.replace(r#""version": 1"#, r#""version": 4"#);

    for (content, advice) in [("{", "repair it"), (newer.as_str(), "update this one")] {
        let flow = Flow::start();
        fs::write(flow.file(), content).unwrap();

        assert!(flow.oauth.holder_of("access", flow.now).is_none());
        let registered = flow.register("Phone", &[REDIRECT]);
        assert_eq!(registered, Err(OAuthError::StoreFailed));
        assert_eq!(fs::read_to_string(flow.file()).unwrap(), content);

        let refusal = authority(ISSUER, &flow.state).err().unwrap();
        assert!(refusal.to_string().contains(advice), "{refusal}");
    }
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_file() {
    use std::os::unix::fs::PermissionsExt;

    let flow = Flow::start();
    let mode = fs::metadata(flow.file()).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
}

#[test]
fn a_grant_of_version_3_keeps_its_limits() {
    let flow = Flow::start();
    let stored = include_str!("../../../../tests/formats/v3/oauth.json");
    fs::write(flow.file(), stored).unwrap();

    let limits = flow.oauth.holder_of("access", flow.now).unwrap().limits;
    assert_eq!(limits.within, [["Work"]]);
    let lists = [limits.hide, limits.protect, limits.review];
    assert_eq!(lists, [["Work/Pay"], ["Work/Rules"], ["Work/Plans"]]);
}

#[test]
fn a_new_consent_narrows_at_once_and_lifts_no_limit() {
    let flow = Flow::start();
    let hidden = |tokens: &Tokens| {
        let holder = flow.oauth.holder_of(&tokens.access_token, flow.now);
        holder.unwrap().limits.hide
    };

    let first = flow.grant(&[("hidden", " Diary\r\n\r\nPay, old\r\n")]);
    assert_eq!(hidden(&first), ["Diary", "Pay, old"]);

    flow.code(&[("hidden", "Health")]);
    assert_eq!(hidden(&first), ["Diary", "Pay, old", "Health"]);
    assert_eq!(hidden(&flow.grant(&[])), ["Diary", "Pay, old", "Health"]);
}
