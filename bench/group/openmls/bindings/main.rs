//! `bindings <module.wasm> <folder>` writes the module there with its JavaScript glue.
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().collect();
    let mut generator = wasm_bindgen_cli_support::Bindgen::new();
    Ok(generator.input_path(&args[1]).web(true)?.generate(&args[2])?)
}
