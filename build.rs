//! Gives the Windows programs their icon, and the name that the task manager shows.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=packaging/windows/tetrarium.ico");
    #[cfg(feature = "windows-app")]
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        winresource::WindowsResource::new()
            .set_icon("packaging/windows/tetrarium.ico")
            .set("ProductName", "Tetrarium")
            .set("FileDescription", "Tetrarium")
            .compile()?;
    }
    Ok(())
}
