fn main() -> std::process::ExitCode {
    claudegen::main()
}
