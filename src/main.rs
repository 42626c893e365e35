use std::process::ExitCode;

fn main() -> ExitCode {
    hookpost::cli::main()
}
