fn main() {
    // include_dir notices edits to the files it has, but not new ones.
    println!("cargo::rerun-if-changed=blueprints");
}
