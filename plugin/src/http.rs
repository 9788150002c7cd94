//! One HTTP exchange: the token, the method and the status.

use std::rc::Rc;

use js_sys::Date;
use notes::{Code, Error, error, text};
use protocol::{NONCE_HEADER, PROOF_HEADER};
use wasm_bindgen::prelude::*;

use crate::bridge::Bridge;
use crate::input::Input;
use crate::js::field;
use crate::node::{Request, Response};
use crate::{endpoints, listener};

/// How much of a route the settings tab shows.
const ROUTE_CHARS_SHOWN: usize = 40;
/// A locale with a 24-hour clock.
const CLOCK_LOCALE: &str = "en-GB";

#[derive(Clone, Copy)]
enum Status {
    Ok = 200,
    BadRequest = 400,
    Unauthorized = 401,
    Forbidden = 403,
    NotFound = 404,
    MethodNotAllowed = 405,
    Conflict = 409,
    ContentTooLarge = 413,
    InternalServerError = 500,
}

impl Status {
    fn of(code: Code) -> Status {
        match code {
            Code::Invalid | Code::Ambiguous => Status::BadRequest,
            Code::Forbidden => Status::Forbidden,
            Code::NotFound => Status::NotFound,
            Code::Exists | Code::Conflict | Code::Linked => Status::Conflict,
            Code::TooLarge => Status::ContentTooLarge,
            Code::AppClosed | Code::Internal => Status::InternalServerError,
        }
    }
}

struct Reply {
    status: Status,
    headers: Vec<(&'static str, String)>,
    json: String,
}

impl Reply {
    fn new(status: Status, json: String) -> Reply {
        Reply {
            status,
            headers: Vec::new(),
            json,
        }
    }

    fn refusal(status: Status, cause: &Error) -> Reply {
        Reply::new(status, serde_json::to_string(cause).unwrap_or_default())
    }

    fn add_header(&mut self, name: &'static str, value: &str) {
        self.headers.push((name, value.to_owned()));
    }

    fn send(&self, response: &Response) {
        response.set_status(self.status as u16);
        for (name, value) in &self.headers {
            response.set_header(name, value);
        }
        response.set_header("content-type", "application/json; charset=utf-8");
        response.end(&self.json);
    }
}

/// Answers one request.
pub async fn serve(bridge: &Rc<Bridge>, request: &Request, response: &Response) {
    let url = request.url();
    let (route, query) = url.split_once('?').unwrap_or((&url, ""));

    bridge.unanswered.add(response);
    let reply = reply_to(bridge, request, route, query).await;
    bridge.unanswered.delete(response);

    remember(bridge, request, route, reply.status);
    reply.send(response);
}

/// Fails every request that is still waiting for its answer.
pub fn refuse_unanswered(bridge: &Bridge, cause: &Error) {
    let reply = Reply::refusal(Status::of(cause.code), cause);
    for response in bridge.unanswered.values().into_iter().flatten() {
        reply.send(JsValue::unchecked_ref(&response));
    }
}

async fn reply_to(bridge: &Rc<Bridge>, request: &Request, route: &str, query: &str) -> Reply {
    if !carries_token(request, &bridge.settings().token) {
        return unauthorized(bridge, request);
    }

    let method = request.method();
    if let Some(allowed) = endpoints::method_of(route)
        && allowed != method
    {
        return wrong_method(route, &method, allowed);
    }

    let answer = match Input::receive(request, query).await {
        Ok(input) => endpoints::call(bridge, route, &input).await,
        Err(cause) => Err(cause),
    };
    match answer {
        Ok(json) => Reply::new(Status::Ok, json),
        Err(cause) => Reply::refusal(Status::of(cause.code), &cause),
    }
}

fn header(request: &Request, name: &str) -> Option<String> {
    field(&request.headers(), name).as_string()
}

fn carries_token(request: &Request, token: &str) -> bool {
    let authorization = header(request, "authorization").unwrap_or_default();
    let Some((scheme, given)) = authorization.split_once(' ') else {
        return false;
    };

    scheme.eq_ignore_ascii_case("bearer") && protocol::is_secret(given.trim(), token)
}

/// The server sends its token only after this reply has proved that the plugin knows it too.
fn unauthorized(bridge: &Bridge, request: &Request) -> Reply {
    let cause = error!(
        Forbidden,
        "the token is missing or wrong; send `Authorization: Bearer <token>` from the settings"
    );
    let mut reply = Reply::refusal(Status::Unauthorized, &cause);

    let token = &bridge.settings().token;
    if !token.is_empty()
        && let Some(nonce) = header(request, NONCE_HEADER)
        && let Some(port) = listener::port(bridge)
    {
        reply.add_header(PROOF_HEADER, &protocol::proof(token, &nonce, port));
    }

    reply.add_header("www-authenticate", "Bearer");
    reply
}

fn wrong_method(route: &str, method: &str, allowed: &str) -> Reply {
    let cause = error!(Invalid, "{route} does not take {method}; use {allowed}");
    let mut reply = Reply::refusal(Status::MethodNotAllowed, &cause);
    reply.add_header("allow", allowed);
    reply
}

/// Adds the request to the list in the settings tab.
fn remember(bridge: &Bridge, request: &Request, route: &str, status: Status) {
    // The server's handshake comes before each of its calls, and would crowd the list.
    let is_greeting = header(request, NONCE_HEADER).is_some() || route == "/status";
    if is_greeting {
        return;
    }

    let time = Date::new_0().to_locale_time_string(CLOCK_LOCALE);
    let status = status as u16;
    let method = request.method();
    let route = text::head(route, ROUTE_CHARS_SHOWN);
    bridge.remember_request(format!("{time}  {status}  {method} {route}"));
}
