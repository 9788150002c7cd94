use super::*;

#[test]
fn refreshes_at_once_all_work_whichever_reply_is_kept() {
    for kept in 0..6 {
        let mut flow = Flow::start();
        let first = flow.grant(&[]);

        let replies: Vec<_> = (0..6).map(|_| flow.refresh(&first).unwrap()).collect();
        assert!(replies.iter().all(|tokens| flow.admits(tokens)));

        flow.wait(HOUR);
        assert!(flow.admits(&flow.refresh(&replies[kept]).unwrap()));
    }
}

#[test]
fn a_refresh_may_be_repeated_for_two_minutes_and_is_theft_after_that() {
    let mut flow = Flow::start();
    let first = flow.grant(&[]);
    flow.wait(HOUR);
    let second = flow.refresh(&first).unwrap();

    flow.restart_as(ISSUER);
    flow.wait(2 * MINUTE - 1);
    assert!(flow.refresh(&first).is_ok());
    assert!(flow.admits(&second));

    flow.wait(1);
    assert_eq!(flow.refresh(&first).err(), DEAD);
    assert!(!flow.admits(&second));
}

#[test]
fn only_its_own_client_may_repeat_a_refresh() {
    let flow = Flow::start();
    let other_client = flow.new_client(&[REDIRECT]);
    let first = flow.grant(&[]);
    let second = flow.refresh(&first).unwrap();

    let borrowed = flow.refresh_with(&first.refresh_token, &[("client_id", &other_client)]);
    assert_eq!(borrowed.err(), DEAD);
    assert!(!flow.admits(&second));
}

#[test]
fn a_repeat_does_not_hide_a_thief() {
    let mut flow = Flow::start();
    let first = flow.grant(&[]);
    let clients = flow.refresh(&first).unwrap();
    let thiefs = flow.refresh(&first).unwrap();

    let thiefs = flow.refresh(&thiefs).unwrap();
    flow.wait(10 * MINUTE);
    assert_eq!(flow.refresh(&clients).err(), DEAD);
    assert!(!flow.admits(&thiefs));
}
