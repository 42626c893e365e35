use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    // Compose files leave variables empty, and files from Windows end them with a carriage return.
    for (name, value) in env::vars_os() {
        let is_ours = name.as_encoded_bytes().starts_with(b"HOOKPOST_");
        #[allow(unsafe_code, reason = "clap reads the environment by itself")]
        // SAFETY: no other thread has started yet.
        match value.to_str().filter(|_| is_ours).map(str::trim) {
            Some("") => unsafe { env::remove_var(name) },
            Some(trimmed) => unsafe { env::set_var(name, trimmed) },
            None => {}
        }
    }
    hookpost::cli::main()
}
