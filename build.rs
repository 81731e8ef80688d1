fn main() {
    // The library is built into the binary.
    println!("cargo::rerun-if-changed=lisp-lib");
}
