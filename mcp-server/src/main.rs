use std::process::ExitCode;

fn main() -> ExitCode {
    my_bridge::run().unwrap_or_else(|cause| {
        eprintln!("my-bridge: {cause:#}");
        ExitCode::FAILURE
    })
}
