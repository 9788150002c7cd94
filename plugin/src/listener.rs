//! Taking and freeing the port.

use js_sys::Promise;
use protocol::{PORTS, marker_port};

use crate::bridge::Bridge;
use crate::js::{Thrown, field, settled};
use crate::node::{Server, UdpSocket, create_server, create_udp_socket};
use crate::words::{self, notify};

/// The only address that the plugin listens on, so that no other computer can reach it.
const LOOPBACK: &str = "127.0.0.1";

/// Listens on the port in the settings, else on the first free one of the usual range.
pub async fn listen(bridge: &Bridge) {
    let chosen = bridge.settings().port;
    let expected = chosen.unwrap_or(*PORTS.start());

    for candidate in chosen.into_iter().chain(PORTS) {
        // After a crash, the server of the instance before is still there.
        if bridge.stopped.get() || port(bridge).is_some() {
            return;
        }

        let Ok(server) = listen_on(bridge, candidate).await else {
            continue;
        };
        bridge.shim.set_server(Some(&server));
        bridge
            .shim
            .set_marker(hold_marker(candidate).await.as_ref());

        // The plugin may have been unloaded during the wait.
        if bridge.stopped.get() {
            close(bridge);
        } else if candidate != expected {
            notify(&format!("{} {candidate}", words::MOVED_PORT.local()));
        }
        return;
    }

    notify(words::NO_PORT.local());
}

async fn listen_on(bridge: &Bridge, port: u16) -> Thrown<Server> {
    let server = create_server(&bridge.shim.dispatch());
    let listening = Promise::new(&mut |resolve, reject| {
        server.on("error", &reject);
        server.listen(port, LOOPBACK, &resolve);
    });

    settled(Ok(listening)).await?;
    Ok(server)
}

/// Binds the UDP port that tells the server that Obsidian is running even while it cannot answer.
/// Everything else works without it.
async fn hold_marker(port: u16) -> Option<UdpSocket> {
    let socket = create_udp_socket("udp4");
    let bound = Promise::new(&mut |resolve, reject| {
        socket.on("error", &reject);
        socket.bind(marker_port(port), LOOPBACK, &resolve);
    });

    if settled(Ok(bound)).await.is_err() {
        socket.close();
        return None;
    }
    Some(socket)
}

/// The port that the plugin listens on, if it does.
pub fn port(bridge: &Bridge) -> Option<u16> {
    let address = bridge.shim.server()?.address();
    let port = field(&address, "port").as_f64()?;
    Some(port as u16)
}

/// The host and port that the plugin listens on, if it does.
pub fn address(bridge: &Bridge) -> Option<String> {
    port(bridge).map(|port| format!("{LOOPBACK}:{port}"))
}

/// Frees the port.
pub fn close(bridge: &Bridge) {
    if let Some(marker) = bridge.shim.marker() {
        marker.close();
        bridge.shim.set_marker(None);
    }

    if let Some(server) = bridge.shim.server() {
        // Kept-alive connections would otherwise go on reaching an unloaded plugin.
        server.close_all_connections();
        server.close();
        bridge.shim.set_server(None);
    }
}
