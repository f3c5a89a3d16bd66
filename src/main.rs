fn main() -> std::process::ExitCode {
    claudegen::cli::main()
}
