use super::*;

#[test]
fn an_unsound_request_is_not_put_to_the_owner() {
    let flow = Flow::start();
    assert_eq!(flow.objection(&[]), None);

    for (name, value, refusal) in [
        ("client_id", "", OAuthError::UnknownClient),
        ("client_id", "other", OAuthError::UnknownClient),
        ("response_type", "token", OAuthError::NotForACode),
        ("code_challenge", "", OAuthError::NoPkce),
        ("code_challenge", "short", OAuthError::NoPkce),
        ("code_challenge_method", "", OAuthError::NoPkce),
        ("code_challenge_method", "plain", OAuthError::NoPkce),
    ] {
        let objection = flow.objection(&[(name, value)]);
        assert_eq!(objection, Some(refusal), "{name}={value}");
    }
}

#[test]
fn a_parameter_comes_once() {
    let repeated = Fields::parse(b"state=a&state=b");
    assert_eq!(repeated.err(), Some(OAuthError::RepeatedParameter));

    let once = Fields::parse(b"state=&state=b").unwrap();
    assert_eq!(once.get("state"), Some("b"));
}

#[test]
fn only_a_loopback_redirect_may_differ_and_only_in_its_port() {
    let mut flow = Flow::start();
    flow.client_id = flow.new_client(&["editor://back", "http://localhost:5000/back", REDIRECT]);

    let url = flow.decide(&[("redirect_uri", "http://localhost:6000/back")]);
    let url = url.unwrap().to_string();
    assert!(url.starts_with("http://localhost:6000/back?code="));

    for uri in [
        "editor://back",
        "http://localhost:6000/other",
        "http://localhost:6000/other/../back",
        "http://localhost:1@other.example/back",
        "https://client.example:8443/back",
        "https://client.example/back/more",
        "https://other.example/back",
    ] {
        let objection = flow.objection(&[("redirect_uri", uri)]);
        assert_eq!(objection, Some(OAuthError::UnknownRedirect), "{uri}");
    }
}

#[test]
fn the_redirect_may_be_omitted_if_there_is_only_one() {
    let mut flow = Flow::start();
    let omitted = [("redirect_uri", "")];
    assert!(flow.redeem(&flow.code(&omitted), &omitted).is_ok());

    flow.client_id = flow.new_client(&[REDIRECT, "https://client.example/other"]);
    assert_eq!(flow.objection(&omitted), Some(OAuthError::UnknownRedirect));
}

#[test]
fn denying_needs_no_secret_and_sends_no_code() {
    let flow = Flow::start();
    let url = flow.decide(&[("deny", "yes"), ("secret", ""), ("state", "a&b")]);

    assert_eq!(
        url.unwrap().query(),
        Some("error=access_denied&state=a%26b&iss=https%3A%2F%2Fhome.example")
    );
}

#[test]
fn five_wrong_secrets_shut_the_page_for_five_minutes() {
    let mut flow = Flow::start();
    let tokens = flow.grant(&[]);

    for guess in ["", "a", "b", "c", &SECRET[1..]] {
        let decided = flow.decide(&[("secret", guess)]);
        assert_eq!(decided, Err(NotOwner::WrongSecret));
    }

    flow.wait(5 * MINUTE - 1);
    assert_eq!(flow.decide(&[]), Err(NotOwner::TooManyGuesses));
    assert!(flow.admits(&flow.refresh(&tokens).unwrap()));

    flow.wait(1);
    assert!(flow.decide(&[("secret", &format!(" {SECRET}\n"))]).is_ok());
}

#[test]
fn writing_must_be_both_asked_for_and_allowed() {
    let flow = Flow::start();

    for (asked, allowed, granted) in [
        ("", "write", "read write"),
        ("offline_access", "write", "read write"),
        ("read write", "write", "read write"),
        ("read write", "read", "read"),
        ("read write", "", "read"),
        ("read", "write", "read"),
        ("read offline_access", "write", "read"),
    ] {
        let first = flow.grant(&[("scope", asked), ("access", allowed)]);
        assert_eq!(first.scope, granted, "{asked:?}, {allowed:?}");

        let wider = flow.refresh_with(&first.refresh_token, &[("scope", "read write")]);
        let token = wider.unwrap().access_token;
        let caller = flow.oauth.holder_of(&token, flow.now).unwrap();
        assert_eq!(caller.may_write, granted == "read write");
        assert_eq!(caller.name, "Phone");
        assert!(caller.is_granted);
    }
}

#[test]
fn a_new_consent_replaces_that_clients_grant_alone() {
    let mut flow = Flow::start();
    let other = flow.grant(&[]);
    let earlier = flow.grant_another();

    let later = flow.grant(&[("access", "read")]);

    assert!(!flow.admits(&earlier));
    assert_eq!(flow.refresh(&earlier).err(), DEAD);
    assert!(flow.admits(&later));

    let holder = flow.oauth.holder_of(&other.access_token, flow.now);
    assert!(holder.unwrap().may_write);
}

#[test]
fn a_client_cannot_keep_writing_by_leaving_a_read_only_code_unused() {
    let flow = Flow::start();
    let earlier = flow.grant(&[]);
    let spare_code = flow.code(&[]);

    flow.code(&[("access", "read")]);

    let holder = flow.oauth.holder_of(&earlier.access_token, flow.now);
    assert!(!holder.unwrap().may_write);
    assert_eq!(flow.redeem(&spare_code, &[]).unwrap().scope, "read");
}

#[test]
fn a_consent_leaves_the_grant_for_another_address() {
    let mut flow = Flow::start();
    let tokens = flow.grant(&[]);

    flow.restart_as("https://home.example/another");
    flow.grant(&[("access", "read")]);

    flow.restart_as(ISSUER);
    assert_eq!(flow.refresh(&tokens).unwrap().scope, "read write");
}

#[test]
fn a_clients_origin_counts_from_the_consent_until_its_grant_ends() {
    let flow = Flow::start();
    let counts = |origin| flow.oauth.is_clients_origin(origin, flow.now);
    flow.new_client(&["https://other.example/back"]);
    assert!(!counts("https://client.example"));

    let code = flow.code(&[]);
    assert!(counts("https://client.example"));

    flow.redeem(&code, &[]).unwrap();
    assert!(counts("https://client.example"));
    for origin in [
        "null",
        "https://other.example",
        "http://client.example",
        "https://client.example:8443",
        "https://client.example.other.example",
    ] {
        assert!(!counts(origin), "{origin}");
    }

    let grants = flow.store().grants(flow.now).unwrap();
    flow.store().revoke(&grants[0].id, flow.now).unwrap();
    assert!(!counts("https://client.example"));
}
