//! Writes the JavaScript that calls a wasm file, so that nobody has to install wasm-bindgen's command.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [wasm, folder] = &arguments[..] else {
        return Err("usage: treeherd-web-bindgen WASM FOLDER".into());
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(wasm)
        .out_name("treeherd")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .generate(folder)?;
    Ok(())
}
