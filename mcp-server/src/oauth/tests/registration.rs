use super::*;

#[test]
fn unsafe_redirects_are_left_out() {
    let flow = Flow::start();
    let usable = ["http://localhost:5000/back", REDIRECT];
    let too_long = format!("{REDIRECT}/{}", "a".repeat(400));

    for uri in [
        "editor://back",
        "javascript:void(0)",
        "http://client.example/back",
        "https://client.example/back#part",
        "https://user@client.example/back",
        "https://:word@client.example/back",
        &too_long,
    ] {
        let alone = flow.register("Phone", &[uri]);
        assert_eq!(alone, Err(OAuthError::UnusableRedirects), "{uri}");

        let among = flow.register("Phone", &[uri, usable[0], usable[1]]);
        assert_eq!(among.unwrap()["redirect_uris"], json!(usable), "{uri}");
    }
}

#[test]
fn a_client_has_at_most_five_redirects() {
    let flow = Flow::start();
    assert!(flow.register("Phone", &[REDIRECT; 5]).is_ok());

    let six = flow.register("Phone", &[REDIRECT; 6]);
    assert_eq!(six, Err(OAuthError::UnusableRedirects));
}

#[test]
fn a_name_is_short_and_cannot_disguise_itself() {
    let flow = Flow::start();
    let shown = |name: &str| flow.register(name, &[REDIRECT]).unwrap()["client_name"].clone();

    assert_eq!(shown("a\u{202e}b\u{2066}c\n\u{1b}電話"), "abc電話");
    assert_eq!(shown(&"茶".repeat(81)), "茶".repeat(80));
    assert_eq!(shown(" \n"), "A client without a name");
}

#[test]
fn twenty_clients_may_register_in_a_minute() {
    let mut flow = Flow::start();
    for _ in 1..20 {
        flow.new_client(&[REDIRECT]);
    }

    flow.wait(MINUTE - 1);
    let refused = flow.register("Phone", &[REDIRECT]);
    assert_eq!(refused, Err(OAuthError::TooManyRegistrations));

    flow.wait(1);
    assert!(flow.register("Phone", &[REDIRECT]).is_ok());
}

#[test]
fn a_crowd_pushes_out_the_oldest_client_without_a_grant() {
    let mut flow = Flow::start();
    let tokens = flow.grant(&[]);

    let mut crowd = Vec::new();
    for _ in 0..101 {
        flow.wait(MINUTE);
        crowd.push(flow.new_client(&[REDIRECT]));
    }

    let stored = flow.store().read(flow.now).unwrap();
    assert_eq!(stored.clients.len(), 101);
    assert!(stored.client(&crowd[0]).is_none());
    assert!(stored.client(&flow.client_id).is_some());
    assert!(flow.admits(&flow.refresh(&tokens).unwrap()));
}
