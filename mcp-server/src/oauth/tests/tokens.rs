use super::*;

#[test]
fn the_hash_is_pkces_s256() {
    // The example in appendix B of RFC 7636.
    assert_eq!(
        secret::hash("dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"),
        "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
    );
}

#[test]
fn a_wrong_claim_spends_the_code() {
    let flow = Flow::start();
    let other_client = flow.new_client(&[REDIRECT]);
    let other_verifier = "w".repeat(43);

    for wrong in [
        ("code_verifier", other_verifier.as_str()),
        ("client_id", other_client.as_str()),
        ("redirect_uri", "https://other.example/back"),
    ] {
        let code = flow.code(&[]);
        assert_eq!(flow.redeem(&code, &[wrong]).err(), DEAD, "{wrong:?}");
        assert_eq!(flow.redeem(&code, &[]).err(), DEAD, "{wrong:?}");
    }
}

#[test]
fn a_verifier_has_from_43_to_128_characters() {
    let flow = Flow::start();
    for (length, refusal) in [(42, DEAD), (43, None), (128, None), (129, DEAD)] {
        let verifier = "v".repeat(length);
        let code = flow.code(&[("code_challenge", &secret::hash(&verifier))]);
        let redeemed = flow.redeem(&code, &[("code_verifier", &verifier)]);
        assert_eq!(redeemed.err(), refusal, "{length}");
    }
}

#[test]
fn a_reused_code_ends_its_grant_alone() {
    let mut flow = Flow::start();
    let other = flow.grant(&[]);
    flow.client_id = flow.new_client(&[REDIRECT]);
    let code = flow.code(&[]);
    let tokens = flow.redeem(&code, &[]).unwrap();
    assert!(flow.admits(&tokens));

    assert_eq!(flow.redeem(&code, &[]).err(), DEAD);
    assert!(!flow.admits(&tokens));
    assert!(flow.admits(&other));
}

#[test]
fn a_code_lives_two_minutes() {
    let mut flow = Flow::start();
    let prompt = flow.code(&[]);
    let late = flow.code(&[]);

    flow.wait(2 * MINUTE - 1);
    assert!(flow.redeem(&prompt, &[]).is_ok());

    flow.wait(1);
    assert_eq!(flow.redeem(&late, &[]).err(), DEAD);
}

#[test]
fn a_malformed_request_says_what_is_wrong() {
    let flow = Flow::start();
    for (name, value, refusal) in [
        ("code_verifier", "", OAuthError::MissingParameter),
        ("grant_type", "password", OAuthError::UnknownGrantType),
        ("client_id", "forgotten", OAuthError::MustRegisterAgain),
    ] {
        let redeemed = flow.redeem(&flow.code(&[]), &[(name, value)]);
        assert_eq!(redeemed.err(), Some(refusal), "{name}");
    }
}

#[test]
fn a_reused_refresh_token_ends_its_grant_alone() {
    let mut flow = Flow::start();
    let other = flow.grant(&[]);
    let first = flow.grant_another();
    let second = flow.refresh(&first).unwrap();
    let third = flow.refresh(&second).unwrap();
    assert!(flow.admits(&third));

    assert_eq!(flow.refresh(&first).err(), DEAD);
    assert!(!flow.admits(&third));
    assert_eq!(flow.refresh(&third).err(), DEAD);
    assert!(flow.admits(&other));
}

#[test]
fn an_access_token_outlasts_three_refreshes() {
    let flow = Flow::start();
    let first = flow.grant(&[]);

    let mut latest = flow.refresh(&first).unwrap();
    for _ in 0..3 {
        assert!(flow.admits(&first));
        latest = flow.refresh(&latest).unwrap();
    }
    assert!(!flow.admits(&first));
}

#[test]
fn a_token_serves_one_client_and_one_purpose() {
    let flow = Flow::start();
    let tokens = flow.grant(&[]);
    let other_client = flow.new_client(&[REDIRECT]);

    let borrowed = flow.refresh_with(&tokens.refresh_token, &[("client_id", &other_client)]);
    assert_eq!(borrowed.err(), DEAD);
    assert_eq!(flow.refresh_with(&tokens.access_token, &[]).err(), DEAD);

    let holder = flow.oauth.holder_of(&tokens.refresh_token, flow.now);
    assert!(holder.is_none());
    assert!(flow.refresh(&tokens).is_ok());
}

#[test]
fn a_token_is_for_one_audience() {
    let mut flow = Flow::start();
    let foreign = [("resource", "https://other.example/mcp")];
    assert_eq!(flow.objection(&foreign), Some(OAuthError::ForeignResource));

    let redeemed = flow.redeem(&flow.code(&[]), &foreign);
    assert_eq!(redeemed.err(), Some(OAuthError::ForeignResource));

    let tokens = flow.grant(&[("resource", "https://HOME.example/mcp/")]);
    assert!(flow.admits(&tokens));

    flow.restart_as("https://home.example/another");
    assert!(!flow.admits(&tokens));
    assert_eq!(flow.refresh(&tokens).err(), DEAD);
}

#[test]
fn an_access_token_lives_an_hour() {
    let mut flow = Flow::start();
    let tokens = flow.grant(&[]);

    flow.wait(HOUR - 1);
    assert!(flow.admits(&tokens));

    flow.wait(1);
    assert!(!flow.admits(&tokens));
}

#[test]
fn a_grant_ends_after_ninety_days_without_use() {
    let mut flow = Flow::start();
    let mut tokens = flow.grant(&[]);
    for _ in 0..2 {
        flow.wait(90 * DAY - 1);
        tokens = flow.refresh(&tokens).unwrap();
    }

    flow.wait(90 * DAY);
    assert_eq!(flow.refresh(&tokens).err(), DEAD);
    assert!(flow.store().grants(flow.now).unwrap().is_empty());
}
